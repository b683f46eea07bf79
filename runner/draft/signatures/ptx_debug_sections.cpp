#include <elf.h>

#include <algorithm>
#include <sstream>

#include "runner/draft/signatures/debug_info.hpp"

// libdw reads only ELF files, and a machine with NVRTC or clang may have no ptxas to make one.
namespace twinkern::draft {
namespace {

/// A datum is a number, or a label with an optional offset. Every section starts at 0.
std::uint64_t value_of_datum(const std::string& datum) {
  return std::strtoull(datum.substr(datum.find('+') + 1).c_str(), nullptr, 0);
}

std::string section_bytes(const std::string& ptx, const std::string& name) {
  const std::size_t start = ptx.find(".section\t" + name);
  if (start == std::string::npos) return "";
  std::istringstream lines(ptx.substr(start, ptx.find('}', start) - start));
  std::string bytes;
  for (std::string line; std::getline(lines, line);) {
    line = trim(line.substr(0, line.find("//")));
    if (!line.starts_with(".b")) continue;
    std::size_t digits = 0;
    const std::size_t bits = std::stoul(line.substr(2), &digits);
    for (const std::string& datum : split(line.substr(2 + digits), ',')) {
      const std::uint64_t value = value_of_datum(datum);
      for (std::size_t bit = 0; bit < bits; bit += 8) bytes += static_cast<char>(value >> bit);
    }
  }
  return bytes;
}

template <class Header>
std::string header_bytes(const Header& header) {
  return {reinterpret_cast<const char*>(&header), sizeof header};
}

}  // namespace

std::string debug_sections_as_elf(const std::string& ptx) {
  const Strings names{".shstrtab", ".debug_abbrev", ".debug_info"};
  const std::string name_table = '\0' + join(names, std::string(1, '\0')) + '\0';
  Elf64_Ehdr file{};
  std::ranges::copy(std::string_view(ELFMAG), file.e_ident);
  file.e_ident[EI_CLASS] = ELFCLASS64;
  file.e_ident[EI_DATA] = ELFDATA2LSB;
  file.e_ident[EI_VERSION] = file.e_version = EV_CURRENT;
  file.e_type = ET_EXEC;
  file.e_shoff = file.e_ehsize = sizeof file;
  file.e_shentsize = sizeof(Elf64_Shdr);
  file.e_shnum = names.size() + 1;
  file.e_shstrndx = 1;
  std::string headers = header_bytes(file) + header_bytes(Elf64_Shdr{});
  std::string contents;
  for (const std::string& name : names) {
    const bool is_table = name == names[0];
    const std::string bytes = is_table ? name_table : section_bytes(ptx, name);
    Elf64_Shdr section{};
    section.sh_name = name_table.find(name);
    section.sh_type = is_table ? SHT_STRTAB : SHT_PROGBITS;
    section.sh_offset = sizeof file + file.e_shnum * sizeof section + contents.size();
    section.sh_size = bytes.size();
    headers += header_bytes(section);
    contents += bytes;
  }
  return headers + contents;
}

}  // namespace twinkern::draft
