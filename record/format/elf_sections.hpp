#pragma once

#include <elf.h>

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace twinkern::record {

/// Gives zeros for what lies past the end of the bytes.
template <class T>
T struct_at(std::string_view bytes, std::size_t offset) {
  T value{};
  if (offset <= bytes.size() && sizeof(T) <= bytes.size() - offset)
    std::memcpy(&value, &bytes[offset], sizeof(T));
  return value;
}

inline std::string_view text_at(std::string_view bytes, std::size_t offset) {
  const std::string_view rest = bytes.substr(std::min(offset, bytes.size()));
  return rest.substr(0, rest.find('\0'));
}

/// Gives the content of a 64-bit ELF file's section, or nothing where it has none of that name.
inline std::string_view elf_section(std::string_view file, std::string_view name) {
  const auto head = struct_at<Elf64_Ehdr>(file, 0);
  const auto header = [&](std::size_t index) {
    return struct_at<Elf64_Shdr>(file, head.e_shoff + index * sizeof(Elf64_Shdr));
  };
  const auto content = [&](const Elf64_Shdr& section) {
    return file.substr(std::min(section.sh_offset, file.size()), section.sh_size);
  };
  const std::string_view names = content(header(head.e_shstrndx));
  for (std::size_t i = 0; i < head.e_shnum; ++i) {
    if (text_at(names, header(i).sh_name) == name) return content(header(i));
  }
  return {};
}

/// A fat binary holds a module as PTX and as cubins, and begins with this head.
struct FatBinaryHead {
  static constexpr std::uint32_t right_magic = 0xba55ed50;
  std::uint32_t magic = 0;
  std::uint16_t version = 0;
  std::uint16_t head_bytes = 0;
  std::uint64_t body_bytes = 0;
};

}  // namespace twinkern::record
