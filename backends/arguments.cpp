#include "backends/arguments.hpp"

#include <fmt/core.h>

namespace twinkern {

PackedArguments::PackedArguments(const Launch& launch,
                                 const std::function<Scalar(Buffer&)>& address_of,
                                 const std::function<Scalar(const Texture&)>& handle_of)
    : kernel_(launch.kernel) {
  for (const Argument& argument : launch.arguments) {
    if (const auto* buffer = std::get_if<Buffer*>(&argument))
      values_.push_back(*buffer != nullptr ? address_of(**buffer) : scalar(std::uint64_t{0}));
    if (const auto* value = std::get_if<Scalar>(&argument)) values_.push_back(*value);
    const auto* texture = std::get_if<Texture>(&argument);
    if (texture == nullptr) continue;
    if (texture->layout && !texture->layout->symbol.empty()) {
      references_.push_back(*texture);
    } else {
      values_.push_back(handle_of(*texture));
    }
  }
  for (Scalar& value : values_) pointers_.push_back(value.data());
}

void PackedArguments::set_first(const Scalar& value) {
  values_.at(0) = value;
  pointers_[0] = values_[0].data();
}

void PackedArguments::require_count(std::size_t parameters) const {
  if (parameters == values_.size()) return;
  throw CompileError(
      fmt::format("{} takes {} arguments, and is given {}", kernel_, parameters, values_.size()));
}

void PackedArguments::require_sizes(const std::vector<std::size_t>& parameter_bytes) const {
  require_count(parameter_bytes.size());
  for (std::size_t i = 0; i < values_.size(); ++i) {
    if (parameter_bytes[i] == values_[i].size()) continue;
    throw CompileError(fmt::format("argument {} of {} takes {} bytes, and is given {}", i + 1,
                                   kernel_, parameter_bytes[i], values_[i].size()));
  }
}

TextureLayout layout_of(const Texture& texture) {
  if (texture.layout) return *texture.layout;
  return {.texel = {Number::u32, texture.texel_words},
          .is_linear = true,
          .size = {texture.buffer->bytes() / sizeof(std::uint32_t) / texture.texel_words}};
}

void require_fixed_block(const Launch& launch) {
  if (launch.free_block)
    throw Unsupported("CUDA's runtime cannot choose a block as OpenCL's does; give --block");
}

}  // namespace twinkern
