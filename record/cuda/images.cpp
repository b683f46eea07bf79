#include "record/cuda/images.hpp"

#include <fstream>
#include <sstream>

#include "record/format/elf_sections.hpp"

namespace twinkern::record::cuda {
namespace {

/// CUDA's runtime hands the driver this wrapper in place of the fat binary.
struct FatBinaryWrapper {
  static constexpr std::uint32_t right_magic = 0x466243b1;
  std::uint32_t magic;
  std::uint32_t version;
  const void* fat_binary;
};

// A cubin has its own types of symbol.
constexpr unsigned texture_symbol = 10;
constexpr unsigned surface_symbol = 12;
constexpr unsigned object_symbol = 13;

template <class T>
T struct_from(const char* address) {
  T value;
  std::memcpy(&value, address, sizeof(T));
  return value;
}

std::size_t length_of_elf(const char* start) {
  const auto head = struct_from<Elf64_Ehdr>(start);
  std::size_t end = std::max(head.e_shoff + head.e_shnum * sizeof(Elf64_Shdr),
                             head.e_phoff + head.e_phnum * sizeof(Elf64_Phdr));
  for (std::size_t i = 0; i < head.e_shnum; ++i) {
    const auto section = struct_from<Elf64_Shdr>(start + head.e_shoff + i * sizeof(Elf64_Shdr));
    // NVIDIA's own types of section include some that take no room in the file.
    if (section.sh_type != SHT_NOBITS && section.sh_type < SHT_LOPROC)
      end = std::max(end, section.sh_offset + section.sh_size);
  }
  return end;
}

bool is_users_variable(std::string_view name) {
  return !name.empty() && !name.starts_with("__") && name.find_first_of("$.") == name.npos &&
         name.find("_INTERNAL_") == name.npos;
}

}  // namespace

Image image_at(const void* address) {
  const auto* start = static_cast<const char*>(address);
  const auto first = struct_from<std::uint32_t>(start);
  if (first == FatBinaryWrapper::right_magic) {
    Image image = image_at(struct_from<FatBinaryWrapper>(start).fat_binary);
    image.is_static = true;
    return image;
  }
  if (first == FatBinaryHead::right_magic) {
    const auto head = struct_from<FatBinaryHead>(start);
    return {CodeKind::fatbin, {start, head.head_bytes + head.body_bytes}};
  }
  if (std::memcmp(start, ELFMAG, SELFMAG) == 0)
    return {CodeKind::cubin, {start, length_of_elf(start)}};
  return {CodeKind::ptx, start};
}

CubinSymbols symbols_in(std::string_view cubin) {
  const std::string_view table = elf_section(cubin, ".symtab");
  const std::string_view names = elf_section(cubin, ".strtab");
  CubinSymbols symbols;
  for (std::size_t at = 0; at < table.size(); at += sizeof(Elf64_Sym)) {
    const auto symbol = struct_at<Elf64_Sym>(table, at);
    const std::string_view name = text_at(names, symbol.st_name);
    const unsigned type = ELF64_ST_TYPE(symbol.st_info);
    if (type == STT_FUNC) symbols.functions.emplace_back(name);
    if (type == texture_symbol) symbols.textures.emplace_back(name);
    if (type == surface_symbol) symbols.has_surface_references = true;
    if ((type == STT_OBJECT || type == object_symbol) && is_users_variable(name))
      symbols.variables.emplace_back(name);
  }
  return symbols;
}

std::string whole_file(const std::string& path) {
  std::ostringstream bytes;
  bytes << std::ifstream(path, std::ios::binary).rdbuf();
  return std::move(bytes).str();
}

std::string fat_binaries_of_program(const std::string& kernel) {
  const std::string program = whole_file("/proc/self/exe");
  if (elf_section(program, ".rodata").find(kernel + '\0') == std::string::npos) return {};
  return std::string(elf_section(program, ".nv_fatbin"));
}

}  // namespace twinkern::record::cuda
