#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "core/device/element_type.hpp"

namespace twinkern {

/// Addressing says what a read outside a texture gives. `border` gives zeros.
enum class Addressing : std::uint8_t { clamp, border, wrap, mirror };
inline Strings enum_names(Addressing /*tag*/) { return {"clamp", "border", "wrap", "mirror"}; }

enum class Filter : std::uint8_t { nearest, linear };
inline Strings enum_names(Filter /*tag*/) { return {"nearest", "linear"}; }

/// Sampling belongs to the texture in CUDA, and to a sampler in OpenCL.
struct Sampling {
  Addressing addressing = Addressing::clamp;
  Filter filter = Filter::nearest;
  bool has_normalised_coordinates = false;

  bool operator==(const Sampling&) const = default;
};

/// A TextureLayout says how a kernel sees the memory of a Texture.
struct TextureLayout {
  /// A sampler has no memory, and only its `sampling` counts.
  enum class Use : std::uint8_t { texture, surface, sampler };

  Use use = Use::texture;
  ElementType texel{};
  /// A linear texture is read by index from a plain buffer, and has one side. The memory of any
  /// other comes from `Module::image`.
  bool is_linear = false;
  std::vector<std::uint64_t> size{};
  bool has_normalised_values = false;  ///< Kernels see integers as reals from 0 or -1 to 1.
  bool is_writable = false;            ///< A surface may be made of the same image.
  Sampling sampling{};
  /// A texture with a symbol is bound to CUDA's texture reference of that name, and is no
  /// parameter.
  std::string symbol{};

  bool operator==(const TextureLayout&) const = default;

  [[nodiscard]] std::uint64_t side(std::size_t axis) const {
    return axis < size.size() ? size[axis] : 1;
  }
  [[nodiscard]] std::uint64_t texel_bytes() const { return texel.lanes * bytes_of(texel.number); }
  [[nodiscard]] std::uint64_t bytes() const { return side(0) * side(1) * side(2) * texel_bytes(); }
  [[nodiscard]] bool is_signed() const { return least_of(texel.number) < 0; }
};

}  // namespace twinkern
