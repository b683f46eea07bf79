#pragma once

#include <optional>
#include <unordered_map>

#include "record/opencl/memory_reader.hpp"

namespace twinkern::record::opencl {

/// A View is what one cl_mem shows of an allocation: all of it, a sub-buffer, or texels in it.
struct View {
  Place place{};
  std::uint64_t bytes = 0;
  cl_mem parent = nullptr;
  std::uint64_t texel_bytes = 0;  ///< The size is 0 for a buffer.
  Texel texel{};
  bool is_write_only = false;
  bool is_zeroed = false;  ///< The recorder gave it zeros, where the program gave it nothing.
  const char* obstacle = nullptr;  ///< A launch with this argument cannot be replayed.
  std::uint64_t references = 1;    ///< The program holds these, and each child holds one.
};

struct Mapping {
  Transfer on_unmap{};
  bool is_written = false;
};

/// Memories knows the program's buffers and images.
class Memories {
 public:
  explicit Memories(Recorder& recorder) : recorder_(recorder) {}

  void add(cl_mem handle, bool is_zeroed);
  void retain(cl_mem handle);
  void before_release(cl_mem handle);
  /// Gives null for a handle that is not known.
  [[nodiscard]] const View* find(cl_mem handle) const;
  /// Gives null once the program has released the allocation.
  [[nodiscard]] const Storage* storage(Id allocation) const;

  void add_mapping(cl_mem handle, void* address, const Mapping& mapping);
  std::optional<Mapping> take_mapping(cl_mem handle, void* address);
  [[nodiscard]] bool is_mapped_for_writing(Id allocation) const;

 private:
  Recorder& recorder_;
  std::unordered_map<cl_mem, View> views_;
  std::unordered_map<Id, Storage> storages_;
  std::multimap<std::pair<Id, void*>, Mapping> mappings_;
};

}  // namespace twinkern::record::opencl
