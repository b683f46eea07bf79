#pragma once

#include "record/cuda/memory_map.hpp"

namespace twinkern::record::cuda {

/// Textures knows the program's texture and surface objects, and describes its texture references.
class Textures {
 public:
  Textures(Recorder& recorder, MemoryMap& memory) : recorder_(recorder), memory_(memory) {}

  void add_texture(CUtexObject handle, const CUDA_RESOURCE_DESC& resource,
                   const CUDA_TEXTURE_DESC& sampling, bool has_view);
  void add_surface(CUsurfObject handle, const CUDA_RESOURCE_DESC& resource);
  void release(std::uint64_t handle) { objects_.erase(handle); }

  /// A handle is a small number that may also be a size, so the argument keeps its bytes. Only the
  /// kernel's code tells which it is. An object that cannot be described leaves a plain value.
  void recognise(Argument& argument);
  /// Gives nothing for a reference that is not bound, or cannot be described.
  std::optional<Argument> of_reference(CUtexref reference, const std::string& name);

 private:
  std::optional<Argument> describe(const CUDA_RESOURCE_DESC& resource);

  Recorder& recorder_;
  MemoryMap& memory_;
  std::map<std::uint64_t, Argument> objects_;
  std::set<Id> pitched_;
};

}  // namespace twinkern::record::cuda
