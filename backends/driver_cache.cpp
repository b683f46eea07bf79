#include "backends/driver_cache.hpp"

#include <fmt/core.h>

#include <array>
#include <cstdlib>
#include <cstring>
#include <fstream>

namespace twinkern {
namespace {

/// An entry begins with a version, the sizes of its key and its value, and a hash.
constexpr std::size_t entry_header_bytes = 28;
constexpr std::size_t key_size_offset = 4;
/// A key is the PTX, between the driver's version and the assembler's options.
constexpr std::size_t most_key_bytes_beside_ptx = 1024;
constexpr std::string_view elf_magic = "\177ELF";

std::optional<std::string> cubin_in_entry(const Path& path, const std::string& ptx) {
  std::ifstream file(path, std::ios::binary);
  std::array<char, entry_header_bytes> header{};
  if (!file.read(header.data(), header.size())) return std::nullopt;
  std::array<std::uint64_t, 2> sizes{};
  std::memcpy(sizes.data(), header.data() + key_size_offset, sizeof sizes);
  const auto [key_bytes, value_bytes] = sizes;
  if (key_bytes < ptx.size() || key_bytes - ptx.size() > most_key_bytes_beside_ptx)
    return std::nullopt;
  const std::string rest{std::istreambuf_iterator<char>(file), {}};
  if (rest.size() < key_bytes || rest.size() - key_bytes != value_bytes ||
      std::string_view(rest).substr(0, key_bytes).find(ptx) == std::string_view::npos ||
      rest.compare(key_bytes, elf_magic.size(), elf_magic) != 0)
    return std::nullopt;
  return rest.substr(key_bytes);
}

}  // namespace

void use_own_driver_cache() {
  const std::optional<Path> cache = find_cache_folder();
  if (!cache || !environment("CUDA_CACHE_PATH").empty()) return;
  setenv("CUDA_CACHE_PATH", (*cache / "driver").c_str(), 1);
  setenv("CUDA_CACHE_MAXSIZE", std::to_string(256U << 20U).c_str(), 0);
}

std::string ptx_for_driver(const Code& code, const DeviceInfo& device) {
  const std::string facts = fmt::format(
      "{}\n{}\n{}\n{} {} {}", device.name, device.runtime, join(code.options, "\n"),
      code.is_foreign, code.max_registers.value_or(-1), code.optimisation_level.value_or(-1));
  return fmt::format("{}\n// {}\n", code.image, content_hash(facts));
}

std::optional<std::string> find_driver_cubin(const std::string& ptx, const Path& cache) {
  std::optional<std::string> found;
  std::error_code error;
  for (std::filesystem::recursive_directory_iterator entry(cache, error), end;
       !error && entry != end; entry.increment(error)) {
    std::error_code ignored;
    if (!entry->is_regular_file(ignored)) continue;
    std::optional<std::string> cubin = cubin_in_entry(entry->path(), ptx);
    // Entries that differ leave it open which of them ran.
    if (cubin && found && cubin != found) return std::nullopt;
    if (cubin) found = std::move(cubin);
  }
  return found;
}

}  // namespace twinkern
