#pragma once

#include "backends/image_memory.hpp"
#include "backends/opencl/memory.hpp"
#include "core/device/texture_layout.hpp"

namespace twinkern::opencl {

/// A ClImage is reached only by kernels, and by copies from and to a ClBuffer.
class ClImage : public ImageMemory {
 public:
  /// Throws Unsupported where the device has no such image.
  ClImage(Queue& queue, const TextureLayout& layout);

  [[nodiscard]] const cl::Memory& memory() const { return memory_; }
  void copy_from(const Buffer& source) override;
  void copy_to(const ClBuffer& buffer) const;

 private:
  Queue& queue_;
  std::array<std::size_t, 3> size_;
  cl::Memory memory_;
};

/// A kernel does not keep the images and samplers that are its arguments alive, so its owner must.
struct ImageArguments {
  std::vector<cl::Memory> images{};
  std::vector<cl::Sampler> samplers{};

  cl_int set(cl::Kernel& kernel, cl_uint index, const Texture& texture);
};

}  // namespace twinkern::opencl
