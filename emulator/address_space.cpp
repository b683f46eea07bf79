#include "emulator/address_space.hpp"

#include <algorithm>

#include "core/util/errors.hpp"

namespace twinkern::emulator {

Mapping AddressSpace::map(std::span<std::byte> memory, std::string name) {
  return add({0, memory, std::move(name)});
}

Mapping AddressSpace::map_texture(std::span<std::byte> memory, const TextureLayout& layout) {
  return add({0, memory, {}, std::make_shared<const TextureLayout>(layout)});
}

Mapping AddressSpace::add(Allocation allocation) {
  constexpr auto first_region = static_cast<std::size_t>(Window::count);
  // A buffer begins in the middle of its region, so that an access before it is still known as its.
  constexpr std::uint64_t half_region = std::uint64_t{1} << (region_shift - 1);
  if (allocation.memory.size() >= half_region)
    throw Unsupported("the emulator's buffers are limited to 512 GiB");
  regions_.resize(std::max(regions_.size(), first_region));
  const std::size_t region =
      std::find(regions_.begin() + first_region, regions_.end(), nullptr) - regions_.begin();
  regions_.resize(std::max(regions_.size(), region + 1));
  allocation.address = (std::uint64_t{region} << region_shift) + half_region;
  Mapping mapping(new Allocation(std::move(allocation)), [this, region](const Allocation* made) {
    regions_[region] = nullptr;
    delete made;
  });
  regions_[region] = mapping.get();
  return mapping;
}

}  // namespace twinkern::emulator
