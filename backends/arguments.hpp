#pragma once

#include <cstddef>
#include <functional>
#include <vector>

#include "core/device/device.hpp"
#include "core/device/texture_layout.hpp"

namespace twinkern {

/// Holds a launch's arguments as CUDA takes them: an array of pointers to the values.
class PackedArguments {
 public:
  PackedArguments(const Launch& launch, const std::function<Scalar(Buffer&)>& address_of,
                  const std::function<Scalar(const Texture&)>& handle_of);
  PackedArguments(const PackedArguments&) = delete;
  PackedArguments& operator=(const PackedArguments&) = delete;
  ~PackedArguments() = default;

  /// `require_count` and `require_sizes` throw CompileError where the kernel's parameters do not
  /// fit the arguments.
  void require_count(std::size_t parameters) const;
  void require_sizes(const std::vector<std::size_t>& parameter_bytes) const;
  void** pointers() { return pointers_.data(); }

  /// Gives the textures that are no arguments, and must be bound to their symbols for each launch.
  [[nodiscard]] const std::vector<Texture>& references() const { return references_; }

  void set_first(const Scalar& value);

 private:
  std::string kernel_;
  std::vector<Scalar> values_;
  std::vector<void*> pointers_;
  std::vector<Texture> references_;
};

/// Gives the texture's own layout, or else that of a plain buffer of its words.
TextureLayout layout_of(const Texture& texture);

/// Throws Unsupported where the launch leaves its block to the runtime, which CUDA cannot do.
void require_fixed_block(const Launch& launch);

}  // namespace twinkern
