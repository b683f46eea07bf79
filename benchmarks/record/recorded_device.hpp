#pragma once

#include <cstdint>
#include <memory>
#include <string>

namespace twinkern {

/// A RecordedDevice uses its API directly, as a user's program does. It has a buffer of 64-bit
/// words, and kernels that set each word to its index times a factor.
class RecordedDevice {
 public:
  /// Both kernels do the same, so that --kernel can choose one.
  enum class Kernel : std::uint8_t { usual, chosen };
  static constexpr std::uint32_t block = 256;

  virtual ~RecordedDevice() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  /// Sets both arguments and launches. `words` is a multiple of `block`.
  virtual void launch(Kernel kernel, std::uint64_t words, std::uint64_t factor) = 0;
  virtual void finish() = 0;
};

/// Each takes a GPU if there is one, and gives null where the API has no device.
std::unique_ptr<RecordedDevice> open_opencl_device(std::uint64_t buffer_bytes);
std::unique_ptr<RecordedDevice> open_cuda_device(std::uint64_t buffer_bytes);

}  // namespace twinkern
