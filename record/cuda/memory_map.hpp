#pragma once

#include <future>
#include <optional>

#include "record/capture/recorder.hpp"
#include "record/cuda/driver_calls.hpp"

namespace twinkern::record::cuda {

/// Gives nothing for a format that a recording cannot describe.
std::optional<Texel> texel_of(CUarray_format format, unsigned channels);

/// A MemoryMap knows the program's allocations by their addresses, and reads them.
class MemoryMap {
 public:
  /// `pinned` memory is the host's, and `mapped` memory may continue that which lies before it.
  enum class Source : std::uint8_t { device, managed, pinned, mapped };

  explicit MemoryMap(Recorder& recorder) : recorder_(recorder) {}

  /// Later calls belong to this context.
  void enter(CUcontext context);
  void add(CUdeviceptr address, std::uint64_t bytes, Source source);
  Id add_variable(CUdeviceptr address, std::uint64_t bytes, const std::string& name);
  /// Gives a new image whose rows lie in an allocation, `pitch` bytes apart.
  Id add_pitched_image(CUdeviceptr address, std::uint64_t pitch, const Allocation& image);
  void release(CUdeviceptr address);
  void unmap(CUdeviceptr address, std::uint64_t bytes);
  void release(CUarray array);

  /// The allocation is 0 where none holds the address or ends at it.
  [[nodiscard]] Place place_of(CUdeviceptr address) const;
  /// Likewise, but the host's own memory counts as none.
  [[nodiscard]] Place device_place_of(CUdeviceptr address) const;
  /// Gives 0 for an array that a recording cannot describe.
  Id image_of(CUarray array);
  [[nodiscard]] const Allocation& allocation(Id id) const { return regions_.at(id).allocation; }

  /// The next three are as those of DeviceAccess.
  std::string wait();
  bool read(Id id, std::uint64_t offset, std::span<char> to);
  [[nodiscard]] bool holds_pointers(std::string_view chunk) const;

  int captures = 0;  ///< So many streams are being captured into graphs.

 private:
  struct Region {
    Allocation allocation;
    Source source = Source::device;
    CUdeviceptr address = 0;
    CUarray array = nullptr;
    std::uint64_t pitch = 0;
    CUcontext context = nullptr;
  };

  Id add_region(Region region, bool is_set);
  Id add_range(Region region, bool is_set);
  bool read_image(const Region& region);

  Recorder& recorder_;
  std::map<Id, Region> regions_;
  std::map<CUdeviceptr, Id> by_address_;
  std::map<CUarray, Id> by_array_;
  std::set<CUcontext> contexts_;
  CUcontext context_ = nullptr;
  std::string image_;  ///< An image is read whole, since a chunk may end inside a row.
  std::future<void> synchronised_;
};

}  // namespace twinkern::record::cuda
