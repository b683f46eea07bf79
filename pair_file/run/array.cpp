#include "pair_file/run/array.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>
#include <fstream>
#include <regex>

// NumPy's format is in its documentation, under numpy.lib.format.
namespace twinkern::pair {
namespace {

constexpr std::string_view magic = "\x93NUMPY";
constexpr std::size_t longest_header = 4096;

struct Header {
  Number number;
  std::uint64_t count = 0;
  std::uint64_t offset = 0;
  bool is_big_endian = false;
};

std::string dtype_of(Number number) {
  return fmt::format("{}{}", name_of(number)[0], bytes_of(number));
}

std::string entry_of(const std::string& text, const std::string& key, const std::string& pattern) {
  std::smatch match;
  if (!std::regex_search(text, match, std::regex("['\"]" + key + "['\"] ?: ?" + pattern)))
    throw InputError(fmt::format("its header has no {} of a plain array", key));
  return match.str(1);
}

Header parse_header(const std::string& text) {
  const std::string descr = entry_of(text, "descr", "['\"]([<>|=]?\\w{1,8})['\"]");
  std::string dtype = descr.substr(descr.find_first_not_of("<>|="));
  Header header{Number::u8, dtype[0] == 'c' ? 2U : 1U, 0, descr[0] == '>'};
  for (const auto& [other, ours] : {std::pair("b1", "u1"), {"c8", "f4"}, {"c16", "f8"}}) {
    if (dtype == other) dtype = ours;
  }
  for (header.number = Number::i8; dtype_of(header.number) != dtype;
       header.number = static_cast<Number>(static_cast<int>(header.number) + 1)) {
    if (header.number == Number::f64)
      throw InputError(fmt::format("its dtype {} is none that a kernel takes", descr));
  }
  std::size_t long_sides = 0;
  for (const std::string& side : split(entry_of(text, "shape", "\\(([0-9L, ]*)\\)"), ',')) {
    if (trim(side).empty()) continue;
    const std::uint64_t length = std::strtoull(side.c_str(), nullptr, 10);
    long_sides += length > 1 ? 1 : 0;
    if (__builtin_mul_overflow(header.count, length, &header.count))
      throw InputError("its shape is absurd");
  }
  if (long_sides > 1 && entry_of(text, "fortran_order", "(True|False)") == "True")
    throw InputError(
        "it is in Fortran order; save a.ravel('C') or a.ravel('F'), whichever the kernels read");
  return header;
}

Header read_header(std::istream& file, std::uint64_t bytes, bool is_npy, Number raw) {
  std::string start(std::min<std::uint64_t>(bytes, longest_header), '\0');
  file.read(start.data(), std::ssize(start));
  if (!start.starts_with(magic)) {
    if (is_npy) throw InputError("it is not in NumPy's .npy format");
    if (bytes % bytes_of(raw) != 0)
      throw InputError(fmt::format("its {} bytes are no whole number of {}", bytes, name_of(raw)));
    return {raw, bytes / bytes_of(raw)};
  }
  if (start.size() < 12 || start[6] < 1 || start[6] > 3)
    throw InputError("it is cut short, or of a later version of .npy");
  const std::size_t first = start[6] == 1 ? 10 : 12;
  std::uint32_t length = 0;
  std::memcpy(&length, &start[8], first - 8);
  if (first + length > start.size()) throw InputError("its header is cut short or damaged");
  Header header = parse_header(start.substr(first, length));
  header.offset = first + length;
  const std::uint64_t held = (bytes - header.offset) / bytes_of(header.number);
  if (held != header.count)
    throw InputError(
        fmt::format("its header promises {} values, and it holds {}", header.count, held));
  return header;
}

Header open_array(const Path& path, Number raw, std::ifstream& file) {
  std::error_code error;
  const std::uint64_t bytes = file_size(path, error);
  if (!error) file.open(path, std::ios::binary);
  if (!file.is_open())
    throw InputError(fmt::format("cannot read {}: {}", path.string(),
                                 error ? error.message() : std::strerror(errno)));
  try {
    const std::string extension = lower(path.extension().string());
    if (contains({".npz", ".csv", ".txt"}, extension))
      throw InputError("twinkern reads .npy and raw binary files, and this is named as neither");
    return read_header(file, bytes, extension == ".npy", raw);
  } catch (const InputError& fault) {
    throw InputError(path.string() + ": " + fault.what());
  }
}

}  // namespace

std::uint64_t count_in_file(const Path& path, Number raw) {
  std::ifstream file;
  return open_array(path, raw, file).count;
}

Number type_in_file(const Path& path, Number raw) {
  std::ifstream file;
  return open_array(path, raw, file).number;
}

Array read_array(const Path& path, Number raw) {
  std::ifstream file;
  const Header header = open_array(path, raw, file);
  Array array = Array::of_size(header.number, header.count);
  file.seekg(static_cast<std::streamoff>(header.offset));
  if (!file.read(reinterpret_cast<char*>(array.data.data()), std::ssize(array.data)))
    throw InputError("cannot read all of " + path.string());
  const std::size_t width = bytes_of(array.number);
  for (std::size_t at = 0; header.is_big_endian && at < array.data.size(); at += width)
    std::reverse(array.data.data() + at, array.data.data() + at + width);
  return array;
}

void write_npy(const Path& path, const Array& array, std::size_t lanes) {
  std::string header =
      fmt::format("{{'descr': '{}{}', 'fortran_order': False, 'shape': ({},{}), }}",
                  bytes_of(array.number) == 1 ? '|' : '<', dtype_of(array.number),
                  array.size() / lanes, lanes == 1 ? "" : fmt::format(" {}", lanes));
  header.resize(128 - 11, ' ');
  std::string content = std::string(magic) + std::string{1, 0, 128 - 10, 0} + header + '\n';
  content.append(reinterpret_cast<const char*>(array.data.data()), array.data.size());
  write_file(path, content);
}

}  // namespace twinkern::pair
