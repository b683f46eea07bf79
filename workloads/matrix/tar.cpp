// Tar is read here because libarchive would add a dozen shared libraries to a program that is
// carried between machines.
#include "workloads/matrix/tar.hpp"

#include <algorithm>
#include <array>
#include <charconv>

namespace twinkern::sparse {
namespace {

constexpr std::size_t block_bytes = 512;

[[noreturn]] void truncated() { throw Refusal("the tar archive is truncated"); }
[[noreturn]] void damaged() { throw Refusal("a header of the tar archive is damaged"); }

std::string until_nul(std::string_view text) {
  return std::string(text.substr(0, text.find('\0')));
}

std::uint64_t number_of(const std::string& text, int base) {
  std::uint64_t value = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
  if (error != std::errc() || end != text.data() + text.size()) damaged();
  return value;
}

/// A header's number is octal, or in GNU's base 256 from 8 GiB on.
std::uint64_t number_in(std::string_view field) {
  if (field[0] != '\x80') return number_of(trim(until_nul(field)), 8);
  std::uint64_t value = 0;
  for (const char byte : field.substr(1)) {
    if (value >> 56U != 0) damaged();
    value = value << 8U | static_cast<unsigned char>(byte);
  }
  return value;
}

void verify_checksum(std::string_view header) {
  std::uint64_t sum = 0;
  for (std::size_t i = 0; i < header.size(); ++i)
    sum += i >= 148 && i < 156 ? ' ' : static_cast<unsigned char>(header[i]);
  if (sum != number_in(header.substr(148, 8))) damaged();
}

std::string name_in(std::string_view header) {
  const bool is_posix = header[262] == '\0';  // GNU has other fields in place of the prefix.
  const std::string prefix = is_posix ? until_nul(header.substr(345, 155)) : "";
  return (prefix.empty() ? "" : prefix + '/') + until_nul(header.substr(0, 100));
}

}  // namespace

bool is_tar(std::string_view head) {
  using namespace std::string_view_literals;
  return head.size() >= 265 &&
         (head.substr(257, 6) == "ustar\0"sv || head.substr(257, 8) == "ustar  \0"sv);
}

std::optional<std::string> Tar::next() {
  Extension extension;
  for (;;) {
    end_member();
    std::array<char, block_bytes> block{};
    if (archive_.read_fully(block) < block.size()) truncated();
    const std::string_view header(block.data(), block.size());
    if (header.find_first_not_of('\0') == std::string_view::npos) return std::nullopt;
    verify_checksum(header);
    const char type = header[156];
    begin_member(number_in(header.substr(124, 12)));
    if (type == 'L' || type == 'x') {
      read_extension(type, extension);
      continue;
    }
    if (extension.size) begin_member(*extension.size);
    if (type == '0' || type == '\0') return extension.name.value_or(name_in(header));
    extension = {};
  }
}

std::size_t Tar::read(std::span<char> buffer) {
  if (left_ == 0) return 0;
  const std::size_t count = archive_.read(buffer.first(std::min(buffer.size(), left_)));
  if (count == 0) truncated();
  left_ -= count;
  return count;
}

void Tar::begin_member(std::uint64_t size) {
  left_ = size;
  padding_ = (block_bytes - size % block_bytes) % block_bytes;
}

void Tar::end_member() {
  if (left_ > 0) skip_rest();
  std::array<char, block_bytes> block{};
  if (archive_.read_fully(std::span(block).first(padding_)) < padding_) truncated();
}

void Tar::read_extension(char type, Extension& extension) {
  if (left_ > 1U << 20U) damaged();
  std::string text(left_, '\0');
  read_fully(text);
  if (type == 'L') {
    extension.name = until_nul(text);
    return;
  }
  // Each record is "LENGTH KEY=VALUE\n", and the length counts all of it.
  for (std::string_view rest = text; !rest.empty();) {
    const std::size_t blank = std::min(rest.find(' '), rest.size());
    const std::uint64_t length = number_of(std::string(rest.substr(0, blank)), 10);
    if (length < blank + 2 || length > rest.size()) damaged();
    const std::string record(rest.substr(blank + 1, length - blank - 2));
    if (record.starts_with("path=")) extension.name = record.substr(5);
    if (record.starts_with("size=")) extension.size = number_of(record.substr(5), 10);
    rest.remove_prefix(length);
  }
}

}  // namespace twinkern::sparse
