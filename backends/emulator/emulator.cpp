#include "backends/emulator/emulator.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <atomic>
#include <cfenv>
#include <cstdlib>
#include <cstring>
#include <exception>

#include "backends/arguments.hpp"
#include "backends/emulator/block.hpp"
#include "backends/emulator/host_compiler.hpp"
#include "backends/libraries/libraries.hpp"
#include "backends/shared_library.hpp"
#include "core/system/files.hpp"
#include "core/system/host.hpp"
#include "core/system/temp_folders.hpp"

// This function is declared here, since clang's tools cannot read the omp.h of g++.
extern "C" int omp_get_max_threads() noexcept;

namespace twinkern::emulator {
namespace {

/// Host threads are limited because each may hold 1,024 guarded stacks, and Linux allows a process
/// about 65,000 mappings.
int host_threads() { return std::min(omp_get_max_threads(), 16); }

Index to_index(const Dim3& dim) {
  return {static_cast<unsigned>(dim[0]), static_cast<unsigned>(dim[1]),
          static_cast<unsigned>(dim[2])};
}

/// A HostSpan does not own its memory.
class HostSpan : public Buffer {
 public:
  HostSpan(void* data, std::size_t bytes) : Buffer(bytes), data_(static_cast<char*>(data)) {}

  [[nodiscard]] char* data() const { return data_; }
  [[nodiscard]] void* native() const override { return data_; }
  std::unique_ptr<Buffer> from_offset(std::size_t offset) override {
    require_range(offset, 0);
    return std::make_unique<HostSpan>(data_ + offset, bytes() - offset);
  }
  void fill(std::uint8_t byte) override { std::memset(data(), byte, bytes()); }
  void copy_from(const Buffer& source) override {
    require_range(0, source.bytes());
    std::memcpy(data(), dynamic_cast<const HostSpan&>(source).data(), source.bytes());
  }

 protected:
  void write_bytes(std::size_t offset, std::span<const std::byte> from) override {
    std::memcpy(data() + offset, from.data(), from.size());
  }
  void read_bytes(std::size_t offset, std::span<std::byte> to) override {
    std::memcpy(to.data(), data() + offset, to.size());
  }

 private:
  char* data_;
};

class HostBuffer : public HostSpan {
 public:
  explicit HostBuffer(std::size_t bytes)
      : HostSpan(allocate(bytes), bytes), memory_(data(), std::free) {}

 private:
  static void* allocate(std::size_t bytes) {
    constexpr std::size_t alignment = 256;  // CUDA aligns its allocations to 256 bytes.
    const std::uint64_t available = host_available_bytes();
    if (void* memory = bytes <= available
                           ? std::aligned_alloc(alignment, (bytes / alignment + 1) * alignment)
                           : nullptr)
      return memory;
    throw Unsupported(fmt::format("cannot allocate {}; the host has {} free",
                                  format_bytes(static_cast<double>(bytes)),
                                  format_bytes(static_cast<double>(available))));
  }

  std::unique_ptr<void, void (*)(void*)> memory_;
};

class HostKernel : public Kernel {
 public:
  HostKernel(const KernelEntry& entry, const Launch& launch, int rounding_mode, double& busy_s)
      : entry_(entry),
        rounding_mode_(rounding_mode),
        busy_s_(busy_s),
        grid_(launch.grid),
        block_(launch.block),
        arguments_(
            launch, [](Buffer& buffer) { return scalar(dynamic_cast<HostSpan&>(buffer).data()); },
            [](const Texture& texture) { return scalar(texture.buffer->native()); }) {
    std::vector<std::size_t> sizes;
    for (const unsigned* size = entry.parameter_bytes; *size != 0; ++size) sizes.push_back(*size);
    arguments_.require_sizes(sizes);
  }

  void set_first(const Scalar& value) override { arguments_.set_first(value); }

  void enqueue() override {
    const Stopwatch watch;
    const std::uint64_t blocks = grid_[0] * grid_[1] * grid_[2];
    // Small launches use one host thread: on a busy machine, waiting for more takes milliseconds.
    const bool worth_sharing = blocks > 4 && blocks * block_[0] * block_[1] * block_[2] >= 8192;
    std::exception_ptr failure;
    std::atomic<bool> failed = false;
#pragma omp parallel for schedule(guided) num_threads(host_threads()) if (worth_sharing)
    for (std::uint64_t k = 0; k < blocks; ++k) {
      if (failed) continue;
      if (rounding_mode_ != FE_TONEAREST) std::fesetround(rounding_mode_);
      try {
        run_block({&entry_, arguments_.pointers(),
                   to_index({k % grid_[0], k / grid_[0] % grid_[1], k / grid_[0] / grid_[1]}),
                   to_index(block_), to_index(grid_)});
      } catch (const std::exception&) {
        if (!failed.exchange(true)) failure = std::current_exception();
      }
      if (rounding_mode_ != FE_TONEAREST) std::fesetround(FE_TONEAREST);
    }
    busy_s_ += watch.elapsed_s();
    if (failure) std::rethrow_exception(failure);
  }

 private:
  const KernelEntry& entry_;
  int rounding_mode_;
  double& busy_s_;
  Dim3 grid_;
  Dim3 block_;
  PackedArguments arguments_;
};

class HostModule : public Module {
 public:
  HostModule(Device& device, SharedLibrary library, int rounding_mode, double& busy_s)
      : device_(device),
        library_(std::move(library)),
        rounding_mode_(rounding_mode),
        busy_s_(busy_s) {}

  std::unique_ptr<Kernel> bind(const Launch& launch) override {
    require_launch(device_.info(), launch.grid, launch.block, launch.shared_bytes());
    const auto* entry = library_.find<const KernelEntry>(exported_name(launch.kernel));
    if (entry == nullptr) throw CompileError("there is no kernel " + launch.kernel);
    return std::make_unique<HostKernel>(*entry, launch, rounding_mode_, busy_s_);
  }

  Device& device() override { return device_; }

  std::unique_ptr<Buffer> variable(const std::string& name) override {
    const auto* entry = library_.find<const VariableEntry>(exported_name('&' + name));
    if (entry == nullptr) throw CompileError("there is no variable " + name);
    return std::make_unique<HostSpan>(entry->address, entry->bytes);
  }

 private:
  Device& device_;
  SharedLibrary library_;
  int rounding_mode_;
  double& busy_s_;
};

class Emulator : public Device {
 public:
  using Device::Device;

  const Compiler& compiler() override {
    if (!compiler_) compiler_ = find_host_compiler();
    return *compiler_;
  }

  std::unique_ptr<Module> load(const Code& code) override {
    if (info().api == host_api) return host_module();
    return load_in_mode(code, FE_TONEAREST);
  }

  std::unique_ptr<Module> load_rounding(const Program& /*program*/, const Code& code,
                                        Rounding rounding) override {
    return load_in_mode(code, rounding == Rounding::up ? FE_UPWARD : FE_DOWNWARD);
  }

  std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
    return std::make_unique<HostBuffer>(bytes);
  }
  std::uint64_t free_bytes() override { return host_available_bytes(); }
  PinnedMemory allocate_pinned(std::size_t bytes) override {
    const auto buffer = std::make_shared<HostBuffer>(bytes);
    return {buffer, static_cast<std::byte*>(buffer->native())};
  }

  // The emulator's launches are synchronous, so there is nothing to flush or to wait for.
  void flush() override {}
  void finish() override {}
  double time_with_events_s(const std::function<void()>& work) override {
    busy_s_ = 0;
    work();
    return busy_s_;
  }

 private:
  std::unique_ptr<Module> load_in_mode(const Code& code, int rounding_mode) {
    const TempFolder folder;
    write_file(folder.path() / "kernels.so", code.image);
    try {
      return std::make_unique<HostModule>(
          *this, SharedLibrary(folder.path() / "kernels.so", SharedLibrary::Lifetime::until_closed),
          rounding_mode, busy_s_);
    } catch (const Unsupported& error) {
      if (!suits_compilers(folder.path())) {
        throw MachineFault(
            std::string("no temporary folder lets code be loaded; name one in TMPDIR. ") +
            error.what());
      }
      throw CompileError(std::string("the emulator cannot load the kernels: ") + error.what());
    }
  }

  std::unique_ptr<Compiler> compiler_;
  double busy_s_ = 0;  ///< Each launch adds its time to this sum.
};

}  // namespace
}  // namespace twinkern::emulator

namespace twinkern {

void add_emulator(Inventory& inventory) {
  std::string compiler;
  try {
    compiler = emulator::find_host_compiler()->producer();
  } catch (const Unsupported& error) {
    inventory.missing.push_back({"CUDA on the emulator", error.what(), "cuda"});
    return;
  }
  inventory.compilers.push_back({"CUDA on the emulator", compiler});
  const std::uint64_t memory = host_available_bytes();
  // The launch limits are those of every current CUDA device.
  inventory.devices.push_back(
      {.api = "cuda",
       .selector = "emulator",
       .name = "emulator on " + host_cpu(),
       .kind = DeviceKind::emulated,
       .uuid = "",
       .runtime = compiler,
       .memory_bytes = memory,
       .max_buffer_bytes = memory,
       .cache_bytes = host_cache_bytes(),
       .shared_bytes = emulator::max_dynamic_shared_bytes,
       .compute_units = static_cast<std::uint64_t>(emulator::host_threads()),
       .max_block_threads = 1024,
       .max_block = {1024, 1024, 64},
       .max_grid = {2147483647, 65535, 65535},
       .has_f64 = true});
}

std::unique_ptr<Device> open_emulator(const DeviceInfo& info, emulator::Monitor* /*monitor*/) {
  return std::make_unique<emulator::Emulator>(info);
}

}  // namespace twinkern
