#pragma once

#include "pair_file/run/layout.hpp"

namespace twinkern::pair {

/// StepArguments works out a file's arguments at one point of a sequence, which the variables and
/// the layout's swaps describe.
class StepArguments {
 public:
  StepArguments(Layout& layout, const Variables& variables)
      : layout_(layout), side_(*layout.side), variables_(variables) {}

  /// Gives the memory that is now behind the name of a buffer, a pointer or a texture.
  [[nodiscard]] Region region_of(const Arg& arg) const;
  /// Packs a scalar, a vector or a struct as the side's language lays it out.
  PackedValue pack(const Arg& arg);
  /// Adds the argument to a launch and to its signature, as far as the side passes it.
  void add(const Arg& arg, const LaunchLine& line, Step& step, Signature& declared);
  /// Gives the buffer's slot. A buffer's sizes are worked out in the first launch that takes it.
  Slot& slot_of(const Arg& buffer);

 private:
  [[nodiscard]] const Arg& behind(const Arg& arg) const;
  void add_pointer(const Arg& arg, Step& step);
  KernelParameter add_texture(const Arg& named, Step& step);
  [[nodiscard]] TextureLayout layout_of_texture(const Arg& arg, const Slot& slot) const;

  Layout& layout_;
  const Side& side_;
  const Variables& variables_;
};

}  // namespace twinkern::pair
