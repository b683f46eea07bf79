#pragma once

#include <map>

#include "backends/cuda/memory.hpp"
#include "backends/image_memory.hpp"
#include "core/device/texture_layout.hpp"

namespace twinkern::cuda {

/// A CudaArray is reached only by textures, surfaces, and copies from and to a CudaBuffer.
class CudaArray : public ImageMemory {
 public:
  /// Throws Unsupported where the card has no such array.
  CudaArray(Queue& queue, const TextureLayout& layout);
  CudaArray(const CudaArray&) = delete;
  CudaArray& operator=(const CudaArray&) = delete;
  ~CudaArray() override;

  [[nodiscard]] CUarray array() const { return array_; }
  void copy_from(const Buffer& source) override;
  void copy_to(const CudaBuffer& buffer) const;

 private:
  void enqueue_copy(const CudaBuffer& buffer, bool is_to_array) const;

  Queue& queue_;
  TextureLayout layout_;
  CUarray array_ = nullptr;
};

/// Gives a cudaTextureObject_t or a cudaSurfaceObject_t.
std::shared_ptr<CUtexObject> texture_object(Queue& queue, const Texture& texture);

/// TextureReferences binds the texture references of one module, which only PTX from before CUDA 12
/// has. A launch takes what is bound at that moment.
class TextureReferences {
 public:
  TextureReferences(Queue& queue, CUmodule module) : queue_(queue), module_(module) {}

  /// Throws CompileError where the module has no reference of the texture's symbol.
  void bind(const Texture& texture);

 private:
  Queue& queue_;
  CUmodule module_;
  /// What is bound is remembered by symbol, to save most launches the driver's calls.
  std::map<std::string, std::pair<const void*, TextureLayout>> bound_;
};

}  // namespace twinkern::cuda
