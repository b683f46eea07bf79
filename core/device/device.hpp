#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <optional>
#include <span>
#include <type_traits>
#include <variant>
#include <vector>

#include "core/device/compiler.hpp"
#include "core/device/device_info.hpp"

namespace twinkern {

/// Pinned host memory stays in place, so that a device reaches it without a staging copy.
using PinnedMemory = std::shared_ptr<std::byte>;

enum class Rounding : std::uint8_t { up, down };

/// A Buffer is device memory. Transfers follow all enqueued work, and have ended when they return.
class Buffer {
 public:
  explicit Buffer(std::size_t bytes) : bytes_(bytes) {}
  virtual ~Buffer() = default;
  Buffer(const Buffer&) = delete;
  Buffer& operator=(const Buffer&) = delete;

  [[nodiscard]] std::size_t bytes() const { return bytes_; }

  void write_from(std::span<const std::byte> from, std::size_t offset = 0) {
    require_range(offset, from.size());
    if (!from.empty()) write_bytes(offset, from);
  }

  void read_into(std::span<std::byte> to, std::size_t offset = 0) {
    require_range(offset, to.size());
    if (!to.empty()) read_bytes(offset, to);
  }

  template <class T>
  void write(const std::vector<T>& values, std::size_t first = 0) {
    write_from(std::as_bytes(std::span(values)), first * sizeof(T));
  }

  template <class T>
  std::vector<T> read(std::size_t count, std::size_t first = 0) {
    require_range(first * sizeof(T), count * sizeof(T));
    std::vector<T> values(count);
    read_into(std::as_writable_bytes(std::span(values)), first * sizeof(T));
    return values;
  }

  /// Gives the buffer's address, or in OpenCL its cl_mem, for a library on the same device.
  [[nodiscard]] virtual void* native() const { return nullptr; }

  /// Gives `bytes` of the same memory from `offset` on. The result must not outlive this buffer.
  /// Throws Unsupported for an offset that OpenCL's device cannot take. A part has no parts.
  virtual std::unique_ptr<Buffer> part(std::size_t offset, std::size_t bytes);

  /// The fill is enqueued, like a launch.
  virtual void fill(std::uint8_t byte) = 0;
  /// Enqueues the API's own copy of a buffer of the same device and size.
  virtual void copy_from(const Buffer& source) = 0;
  /// A value with all bits set is a NaN in every floating-point width.
  void poison() { fill(0xff); }

 protected:
  virtual void write_bytes(std::size_t offset, std::span<const std::byte> from) = 0;
  virtual void read_bytes(std::size_t offset, std::span<std::byte> to) = 0;
  void require_range(std::size_t offset, std::size_t count) const;

 private:
  std::size_t bytes_;
};

/// CardMemory is physical memory that belongs to no context, so that several APIs can work on it.
class CardMemory {
 public:
  virtual ~CardMemory() = default;
  /// Gives the whole size, which is a multiple of the card's page.
  [[nodiscard]] virtual std::size_t bytes() const = 0;
  /// Gives a new file descriptor for the memory, which the caller then owns.
  [[nodiscard]] virtual int open_descriptor() const = 0;
};

using Scalar = std::vector<std::byte>;
/// SharedBytes is a `__local` argument in OpenCL, and the size of the `extern __shared__` array in
/// CUDA.
struct SharedBytes {
  std::size_t bytes = 0;
};
struct TextureLayout;
/// A Texture is memory that is read through the texture unit. Without a layout, it is a plain
/// buffer as a cudaTextureObject_t or an image1d_buffer_t.
struct Texture {
  Buffer* buffer = nullptr;
  std::size_t texel_words = 1;  ///< Without a layout, a texel holds 1 or 2 unsigned ints.
  std::shared_ptr<const TextureLayout> layout{};
};
using Argument = std::variant<Buffer*, Scalar, SharedBytes, Texture>;

template <class T>
  requires std::is_trivially_copyable_v<T>
Scalar scalar(const T& value) {
  const auto bytes = std::as_bytes(std::span(&value, 1));
  return {bytes.begin(), bytes.end()};
}

struct Launch {
  std::string kernel;
  Dim3 grid{1, 1, 1};  ///< The grid counts blocks in every API.
  Dim3 block{1, 1, 1};
  std::vector<Argument> arguments{};
  std::size_t dimensions = 3;  ///< OpenCL's get_work_dim gives this number.
  /// With a free block, OpenCL's runtime chooses the block, and `grid` counts threads.
  bool free_block = false;

  [[nodiscard]] std::size_t shared_bytes() const;
};

/// A Kernel has its shape and arguments set, so that a launch costs the API's call alone. It must
/// not outlive its module, nor be launched after its buffers are gone.
class Kernel {
 public:
  virtual ~Kernel() = default;
  virtual void enqueue() = 0;
  /// Replaces the first argument, which is a scalar of the same size, for later launches.
  virtual void set_first(const Scalar& value);
};

/// LoadedKernel holds what the runtime reports of a kernel that it has loaded.
struct LoadedKernel {
  std::uint64_t registers = 0;
  /// Occupancy is the share of a multiprocessor's threads that the launch can fill.
  double occupancy = 0;
};

class Algebra;
class Device;

class Module {
 public:
  virtual ~Module() = default;
  /// Throws Unsupported where the device cannot take the shape.
  virtual std::unique_ptr<Kernel> bind(const Launch& launch) = 0;
  /// Gives the device's own libraries. What they bind must not outlive the module.
  virtual Algebra& algebra();
  /// Gives the device to an iteration that waits or allocates. A module that only records launches
  /// has none, so `Problem::instantiate` must not ask for it.
  virtual Device& device();
  /// Gives one of the program's `variables`, or null in OpenCL, whose host cannot reach any. The
  /// buffer must not outlive the module.
  virtual std::unique_ptr<Buffer> variable(const std::string& /*name*/) { return nullptr; }
  /// Gives new memory that only a Texture of this layout can pass to a kernel. Throws Unsupported
  /// where the device has none of that kind. The buffer must not outlive the module.
  virtual std::unique_ptr<Buffer> image(const TextureLayout& layout);
  /// Gives nothing where the API does not report what a kernel uses.
  virtual std::optional<LoadedKernel> usage(const std::string& /*kernel*/,
                                            std::uint64_t /*threads*/,
                                            std::uint64_t /*shared_bytes*/) {
    return std::nullopt;
  }
  /// Gives the machine code that an NVIDIA card runs, or nothing where its driver does not tell.
  virtual std::optional<std::string> cubin() { return std::nullopt; }
};

/// A CopyQueue copies between a device and pinned memory, in order, while the device's own queue
/// goes on. No kernel may use a buffer that is being copied. The queue must not outlive its device.
class CopyQueue {
 public:
  virtual ~CopyQueue() = default;
  /// Later copies wait for all that the device has been given so far.
  virtual void follow() = 0;
  virtual void read(Buffer& from, std::span<std::byte> to) = 0;
  virtual void write(Buffer& to, std::span<const std::byte> from) = 0;
  virtual void finish() = 0;
};

/// A Device has one queue, which runs its work in order.
class Device {
 public:
  explicit Device(DeviceInfo info) : info_(std::move(info)) {}
  virtual ~Device() = default;
  Device(const Device&) = delete;
  Device& operator=(const Device&) = delete;

  [[nodiscard]] const DeviceInfo& info() const { return info_; }
  /// Gives the compiler whose output `load` takes. Throws Unsupported, saying how to get it, where
  /// the compiler is missing.
  virtual const Compiler& compiler() = 0;
  virtual std::unique_ptr<Module> load(const Code& code) = 0;
  /// Loads a program whose code is not PTX, with all its arithmetic rounding one way. Gives null
  /// where the device cannot do that.
  virtual std::unique_ptr<Module> load_rounding(const Program& /*program*/, Rounding /*rounding*/) {
    return nullptr;
  }
  /// Throws Unsupported where there is too little memory.
  virtual std::unique_ptr<Buffer> allocate(std::size_t bytes) = 0;
  /// Gives the first `bytes` of the memory as a buffer, which must not outlive the memory. Throws
  /// Unsupported where the driver cannot do that.
  virtual std::unique_ptr<Buffer> import_memory(const CardMemory& memory, std::size_t bytes);
  virtual std::uint64_t free_bytes() = 0;
  /// The memory must not outlive the device. Throws Unsupported where there is too little of it.
  virtual PinnedMemory allocate_pinned(std::size_t bytes) = 0;
  /// A device that works only while it is called gives a queue whose copies are made at once.
  virtual std::unique_ptr<CopyQueue> open_copy_queue();

  /// Hands all enqueued work to the device, without waiting for it.
  virtual void flush() = 0;
  virtual void finish() = 0;
  /// Runs `work`, and adds up what the API's own events report for each kernel, device copy
  /// and library call in it.
  virtual double time_with_events_s(const std::function<void()>& work) = 0;
  /// Gives the step of the events' clock, or 0 where the API does not tell it.
  [[nodiscard]] virtual double event_tick_s() const { return 0; }
  /// Runs `work` with a profiler switched on, where one has started this process.
  virtual void profile(const std::function<void()>& work) { work(); }
  /// Counts the processes, this one included, whose kernels can run at the same moment as its own.
  [[nodiscard]] virtual int simultaneous_processes() const { return 1; }

 private:
  DeviceInfo info_;
};

}  // namespace twinkern
