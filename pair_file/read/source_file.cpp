#include "pair_file/read/source_file.hpp"

#include <algorithm>

#include "core/util/errors.hpp"

namespace twinkern::pair {
namespace {

constexpr std::size_t most_source_bytes = std::size_t{64} << 20U;
constexpr std::size_t most_cubin_bytes = std::size_t{1} << 30U;
/// More headers than this are taken for a library, which a result folder need not keep.
constexpr std::size_t most_headers = 64;

std::string included_name(const std::string& line) {
  std::string rest = trim(line);
  for (const std::string_view word : {"#", "include"}) {
    if (!rest.starts_with(word)) return {};
    rest = trim(rest.substr(word.size()));
  }
  const std::size_t end = rest.find_first_of("\">", 1);
  return end == std::string::npos ? "" : rest.substr(1, end - 1);
}

}  // namespace

std::string read_cubin(const Path& path) {
  std::string bytes = read_file(path, most_cubin_bytes);
  if (!bytes.starts_with("\177ELF")) throw InputError(path.string() + " is no cubin");
  return bytes;
}

std::string read_source(const Path& path) {
  if (is_cubin_path(path))
    return "// This contender is a cubin, with the hash " + content_hash(read_cubin(path)) + ".\n";
  std::string bytes = read_file(path, most_source_bytes);
  std::string text = with_origin(path, [&] { return decode_text(std::move(bytes)); });
  return replace_all(plain_text(std::move(text)), "\r\n", "\n");
}

void add_headers(const Path& path, const std::string& text, const Strings& folders,
                 std::map<std::string, std::string>& headers) {
  Strings places = folders;
  places.insert(places.begin(), path.parent_path());
  for (const std::string& line : split(text, '\n')) {
    const std::string name = included_name(line);
    std::error_code ignored;
    const auto place = std::ranges::find_if(places, [&](const Path& each) {
      return !name.empty() && is_regular_file(each / name, ignored);
    });
    if (place == places.end() || headers.size() >= most_headers) continue;
    const Path header = Path(*place) / name;
    const auto [entry, is_new] = headers.try_emplace(header.lexically_normal());
    if (!is_new) continue;
    entry->second = read_source(header);
    add_headers(header, entry->second, folders, headers);
  }
}

}  // namespace twinkern::pair
