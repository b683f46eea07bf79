#pragma once

#include "record/cuda/modules.hpp"
#include "record/cuda/textures.hpp"

namespace twinkern::record::cuda {

/// A LaunchCall is any of the driver's calls that launch a kernel.
struct LaunchCall {
  CUfunction function = nullptr;
  Extent grid{};
  Extent block{};
  unsigned shared_bytes = 0;
  CUstream stream = nullptr;
  void** arguments = nullptr;
  void** extra = nullptr;
  const char* obstacle = "";
};

/// A Session holds all that the recorder knows of one process's use of CUDA.
class Session : private DeviceAccess {
 public:
  /// Gives the launch's number.
  Id before_launch(const LaunchCall& call);
  void before_transfer(Transfer transfer);
  /// Follows each of the program's calls other than a launch, on its thread.
  void after_call();

  Recorder recorder{Api::cuda, *this};
  MemoryMap memory{recorder};
  Modules modules{recorder, memory};
  Textures textures{recorder, memory};

 private:
  std::string wait() override { return memory.wait(); }
  bool read(Id allocation, std::uint64_t offset, std::span<char> to) override {
    ++reads_;
    return memory.read(allocation, offset, to);
  }
  bool holds_pointers(std::string_view chunk) override { return memory.holds_pointers(chunk); }
  std::string_view image_of(Id code) override { return modules.image_of(code); }

  Argument argument_at(const char* address, std::size_t bytes);

  std::uint64_t reads_ = 0;
};

}  // namespace twinkern::record::cuda
