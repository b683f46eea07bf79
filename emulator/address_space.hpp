#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "core/device/texture_layout.hpp"

// A kernel never sees an address of the host's. Its own addresses carry the number of a region in
// their high bits, so every access is checked against one buffer, however far outside it falls.
namespace twinkern::emulator {

constexpr unsigned region_shift = 40;

/// These regions are the windows through which generic addresses reach the other state spaces.
enum class Window : std::uint8_t { none, shared, local, constant, parameter, function, count };

constexpr std::uint64_t window_base(Window window) {
  return std::uint64_t{static_cast<std::uint8_t>(window)} << region_shift;
}

/// Gives `Window::none` for an address of global memory.
constexpr Window window_of(std::uint64_t address) {
  const std::uint64_t region = address >> region_shift;
  return region < static_cast<std::uint8_t>(Window::count) ? static_cast<Window>(region)
                                                           : Window::none;
}

struct Allocation {
  std::uint64_t address = 0;  ///< The address is 0 while the region is free.
  std::span<std::byte> memory{};
  std::string name{};  ///< Only a module's variables have names.
  /// Only a texture has a layout, and its address is its handle.
  std::shared_ptr<const TextureLayout> texture{};
};

/// A Mapping keeps memory reachable by kernels. It must outlive neither that memory nor its
/// AddressSpace.
using Mapping = std::shared_ptr<const Allocation>;

/// An AddressSpace is one device's global memory. It owns none of the memory that it maps, and must
/// not change while a kernel runs.
class AddressSpace {
 public:
  /// The memory must be aligned to 16 bytes, which is the widest access.
  Mapping map(std::span<std::byte> memory, std::string name = {});
  /// The memory must hold all the texels of the layout.
  Mapping map_texture(std::span<std::byte> memory, const TextureLayout& layout);

  /// Gives the allocation whose region holds the address, which may still lie outside it, or null.
  [[nodiscard]] const Allocation* find(std::uint64_t address) const {
    const std::uint64_t region = address >> region_shift;
    return region < regions_.size() ? regions_[region] : nullptr;
  }

 private:
  Mapping add(Allocation allocation);

  std::vector<const Allocation*> regions_;
};

}  // namespace twinkern::emulator
