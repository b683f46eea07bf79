// This family reads textures as the CUDA C++ Programming Guide's "Texture Fetching" describes.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "emulator/instructions/families.hpp"
#include "emulator/run/fault.hpp"

namespace twinkern::emulator {
namespace {

using TexelIndex = std::array<std::int64_t, 3>;
/// A component holds the bits of an f32 or of an integer.
using TexelComponents = std::array<std::uint32_t, 4>;

/// A card keeps 8 bits of a linear filter's weights.
constexpr double filter_weight_steps = 256;

/// Gives -1 where the texture reads as zeros.
std::int64_t addressed_texel(std::int64_t index, std::int64_t side, const TextureLayout& layout) {
  if (index >= 0 && index < side) return index;
  const Sampling& sampling = layout.sampling;
  if (layout.is_linear || sampling.addressing == Addressing::border) return -1;
  // A card wraps and mirrors only normalised coordinates.
  if (sampling.addressing == Addressing::clamp || !sampling.has_normalised_coordinates)
    return std::clamp<std::int64_t>(index, 0, side - 1);
  const std::int64_t period = sampling.addressing == Addressing::wrap ? side : 2 * side;
  const std::int64_t place = (index % period + period) % period;
  return place < side ? place : period - 1 - place;
}

std::uint32_t texel_component(const std::byte* from, const TextureLayout& layout) {
  const Number number = layout.texel.number;
  std::uint32_t bits = 0;
  if (bytes_of(number) == sizeof bits) {
    std::memcpy(&bits, from, sizeof bits);
    return bits;
  }
  const Wide value = load_number(number, from);
  if (!is_real(number) && !layout.has_normalised_values)
    return static_cast<std::uint32_t>(static_cast<std::int32_t>(value));
  return std::bit_cast<std::uint32_t>(
      static_cast<float>(is_real(number) ? value : std::max(value / most_of(number), Wide{-1})));
}

TexelComponents read_texel(const Allocation& texture, const TextureLayout& layout,
                           const TexelIndex& index) {
  TexelComponents components{};
  std::uint64_t texel = 0;
  for (std::size_t axis = index.size(); axis-- > 0;) {
    const std::int64_t place =
        addressed_texel(index.at(axis), static_cast<std::int64_t>(layout.side(axis)), layout);
    if (place < 0) return components;
    texel = texel * layout.side(axis) + place;
  }
  for (std::size_t k = 0; k < layout.texel.lanes; ++k) {
    components.at(k) = texel_component(
        &texture.memory[texel * layout.texel_bytes() + k * bytes_of(layout.texel.number)], layout);
  }
  return components;
}

TexelComponents sample_texture(const Allocation& texture, const TextureLayout& layout,
                               std::span<const float> coordinates) {
  const bool filters = !layout.is_linear && layout.sampling.filter == Filter::linear;
  const bool scales = !layout.is_linear && layout.sampling.has_normalised_coordinates;
  TexelIndex first{};
  std::array<double, 3> weights{};
  for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
    double place = std::isnan(coordinates[axis]) ? 0 : coordinates[axis];
    place *= scales ? static_cast<double>(layout.side(axis)) : 1;
    place = std::clamp(place - (filters ? 0.5 : 0), -0x1p40, 0x1p40);
    first.at(axis) = static_cast<std::int64_t>(std::floor(place));
    weights.at(axis) =
        std::round((place - std::floor(place)) * filter_weight_steps) / filter_weight_steps;
  }
  if (!filters) return read_texel(texture, layout, first);
  std::array<double, 4> sums{};
  for (unsigned corner = 0; corner < 1U << coordinates.size(); ++corner) {
    TexelIndex index = first;
    double weight = 1;
    for (std::size_t axis = 0; axis < coordinates.size(); ++axis) {
      const bool is_next = (corner >> axis & 1U) != 0;
      index.at(axis) += is_next ? 1 : 0;
      weight *= is_next ? weights.at(axis) : 1 - weights.at(axis);
    }
    const TexelComponents texel = read_texel(texture, layout, index);
    for (std::size_t k = 0; k < sums.size() && weight > 0; ++k)
      sums.at(k) += weight * std::bit_cast<float>(texel.at(k));
  }
  TexelComponents components{};
  for (std::size_t k = 0; k < sums.size(); ++k)
    components.at(k) = std::bit_cast<std::uint32_t>(static_cast<float>(sums.at(k)));
  return components;
}

/// A texture reference is a variable of the module, which holds the handle that is bound to it.
const Allocation* find_texture(const AddressSpace& memory, std::uint64_t handle) {
  const Allocation* found = memory.find(handle);
  if (found != nullptr && !found->name.empty() && found->memory.size() == sizeof handle) {
    std::memcpy(&handle, found->memory.data(), sizeof handle);
    found = memory.find(handle);
  }
  return found != nullptr && found->address == handle && found->texture ? found : nullptr;
}

/// Operand 0 is the handle. The coordinates follow, and then the four components.
void fetch_texel(const Op& op, const Warp& warp, unsigned lane, std::size_t dimensions,
                 bool has_real_coordinates) {
  const Allocation* texture =
      find_texture(*warp.block->launch.code.global_memory, warp.get(op[0], lane));
  if (texture == nullptr)
    throw_fault(KernelFault::Kind::access, "Invalid texture object, or a reference with none bound",
                op, warp, lane);
  const TextureLayout& layout = *texture->texture;
  if (layout.size.size() != dimensions)
    throw_fault(KernelFault::Kind::access, "A fetch from a texture of other dimensions", op, warp,
                lane);
  TexelIndex index{};
  std::array<float, 3> coordinates{};
  for (std::size_t axis = 0; axis < dimensions; ++axis) {
    const auto bits = static_cast<std::uint32_t>(warp.get(op[1 + axis], lane));
    index.at(axis) = static_cast<std::int32_t>(bits);
    coordinates.at(axis) = std::bit_cast<float>(bits);
  }
  const TexelComponents texel =
      has_real_coordinates
          ? sample_texture(*texture, layout, std::span(coordinates).first(dimensions))
          : read_texel(*texture, layout, index);
  for (std::size_t k = 0; k < texel.size(); ++k)
    warp.set(op[1 + dimensions + k], lane, texel.at(k));
}

}  // namespace

bool decode_texture(Instruction& in) {
  if (in.root() != "tex") return false;
  const std::size_t dimensions = in.take_one({"1d", "2d", "3d"})[0] - '0';
  in.take_one({"v4"});
  const Type type = in.take_type({Type::u32, Type::s32, Type::f32});
  const Type coordinate = in.take_type({Type::s32, Type::f32});
  in.source({1, 0}, Type::u64);
  for (std::size_t axis = 0; axis < dimensions; ++axis) in.source({1, 1 + axis}, coordinate);
  // Coordinates may be written as a vector of four, of which the later ones do not count.
  for (std::size_t k = 1 + dimensions; k < in.element_count(1); ++k) in.take_term({1, k});
  for (std::size_t k = 0; k < 4; ++k) in.destination({0, k}, type);
  in.emit([dimensions, has_reals = coordinate == Type::f32](const Op& op, const Warp& warp,
                                                            Mask lanes) {
    for_each_lane(lanes,
                  [&](unsigned lane) { fetch_texel(op, warp, lane, dimensions, has_reals); });
  });
  return true;
}

}  // namespace twinkern::emulator
