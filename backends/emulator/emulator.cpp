#include "backends/emulator/emulator.hpp"

#include <cstdio>

#include "backends/arguments.hpp"
#include "backends/host/device.hpp"
#include "backends/host/memory.hpp"
#include "backends/ptx_compilers.hpp"
#include "core/system/host.hpp"
#include "emulator/bound_kernel.hpp"
#include "emulator/limits.hpp"
#include "emulator/loaded_module.hpp"
#include "emulator/run/fault.hpp"

// This function is declared here, since clang's tools cannot read the omp.h of g++.
extern "C" int omp_get_max_threads() noexcept;

namespace twinkern::emulator {
namespace {

/// A gap of this size keeps every shared variable in its banks.
constexpr std::uint32_t monitored_shared_gap_bytes = 128;

/// All of a device's buffers, modules and kernels share its DeviceState.
struct DeviceState {
  AddressSpace memory;
  Monitor* monitor = nullptr;
  double busy_s = 0;  ///< Each launch adds its time to this sum.
};

class MappedBuffer : public HostBuffer {
 public:
  MappedBuffer(AddressSpace& space, std::size_t bytes)
      : HostBuffer(bytes), mapping_(space.map(memory())) {}
  MappedBuffer(Mapping whole, std::span<std::byte> part)
      : HostBuffer(part), mapping_(std::move(whole)) {}

  /// Gives the address by which a kernel reaches the buffer.
  [[nodiscard]] std::uint64_t address() const {
    return mapping_->address + (memory().data() - mapping_->memory.data());
  }

  // NOLINTNEXTLINE(performance-no-int-to-ptr): a device address is given as a pointer
  [[nodiscard]] void* native() const override { return reinterpret_cast<void*>(address()); }

  [[nodiscard]] bool is_part() const { return bytes() < mapping_->memory.size(); }

  std::unique_ptr<Buffer> part(std::size_t offset, std::size_t bytes) override {
    require_range(offset, bytes);
    return std::make_unique<MappedBuffer>(mapping_, memory().subspan(offset, bytes));
  }

 private:
  Mapping mapping_;
};

class EmulatedKernel : public Kernel {
 public:
  EmulatedKernel(DeviceState& state, const LoadedModule& module, const KernelCode& code,
                 const Launch& launch)
      : state_(state),
        arguments_(
            launch, [this](Buffer& buffer) { return scalar(address_of(buffer)); },
            [this](const Texture& texture) { return scalar(map(texture)); }),
        bound_(code,
               {.grid = launch.grid,
                .block = launch.block,
                .dynamic_shared_bytes = launch.shared_bytes(),
                .host_threads =
                    state.monitor != nullptr ? 1U : static_cast<unsigned>(omp_get_max_threads()),
                .monitor = state.monitor}) {
    std::vector<std::size_t> sizes;
    for (const Extent& parameter : code.kernel().parameters) sizes.push_back(parameter.bytes);
    arguments_.require_sizes(sizes);
    for (const Texture& texture : arguments_.references()) {
      const auto variable = module.variable(texture.layout->symbol);
      if (!variable || variable->size() != sizeof(std::uint64_t))
        throw CompileError("there is no texture reference " + texture.layout->symbol);
      references_.emplace_back(*variable, scalar(map(texture)));
    }
  }

  void set_first(const Scalar& value) override { arguments_.set_first(value); }

  void enqueue() override {
    for (const auto& [variable, handle] : references_) std::ranges::copy(handle, variable.begin());
    const Stopwatch watch;
    try {
      bound_.launch(arguments_.pointers());
    } catch (const KernelFault& fault) {
      print();
      if (state_.monitor != nullptr) throw;
      throw std::runtime_error(with_advice(fault));
    }
    state_.busy_s += watch.elapsed_s();
    print();
  }

 private:
  [[nodiscard]] std::string with_advice(const KernelFault& fault) const {
    std::string message = fault.what();
    if (has_guard_zones_ && fault.kind == KernelFault::Kind::access)
      message += ". A buffer's bytes include its guard zones";
    if (fault.ops.at(0)->details->source == no_source)
      message += ". For CUDA source, `twinkern check` gives the source's lines";
    return message;
  }

  std::uint64_t address_of(Buffer& buffer) {
    const auto& mapped = dynamic_cast<MappedBuffer&>(buffer);
    has_guard_zones_ = has_guard_zones_ || mapped.is_part();
    return mapped.address();
  }

  std::uint64_t map(const Texture& texture) {
    const TextureLayout layout = layout_of(texture);
    if (layout.use == TextureLayout::Use::surface)
      throw Unsupported("the emulator has no surfaces");
    textures_.push_back(
        state_.memory.map_texture(dynamic_cast<HostBuffer&>(*texture.buffer).memory(), layout));
    return textures_.back()->address;
  }

  /// CUDA's driver, too, writes what a kernel prints to the standard output.
  void print() const {
    const std::string& text = bound_.printed();
    if (text.empty()) return;
    std::fwrite(text.data(), 1, text.size(), stdout);
    std::fflush(stdout);
  }

  DeviceState& state_;
  bool has_guard_zones_ = false;
  std::vector<Mapping> textures_;
  /// Each texture reference is a variable, which is given its texture's handle before a launch.
  std::vector<std::pair<std::span<std::byte>, Scalar>> references_;
  PackedArguments arguments_;
  BoundKernel bound_;
};

class EmulatedModule : public Module {
 public:
  EmulatedModule(Device& device, DeviceState& state, const std::string& ptx)
      : device_(device),
        state_(state),
        module_(ptx, state.memory, state.monitor != nullptr ? monitored_shared_gap_bytes : 0) {}

  std::unique_ptr<Kernel> bind(const Launch& launch) override {
    require_fixed_block(launch);
    const KernelCode& code = module_.kernel(launch.kernel);
    require_launch(device_.info(), launch.grid, launch.block,
                   launch.shared_bytes() + code.static_shared_bytes);
    return std::make_unique<EmulatedKernel>(state_, module_, code, launch);
  }

  Device& device() override { return device_; }

  std::unique_ptr<Buffer> variable(const std::string& name) override {
    const auto memory = module_.variable(name);
    if (!memory) throw CompileError("there is no variable " + name);
    return std::make_unique<HostBuffer>(*memory);
  }

  std::unique_ptr<Buffer> image(const TextureLayout& layout) override {
    return std::make_unique<HostBuffer>(layout.bytes());
  }

 private:
  Device& device_;
  DeviceState& state_;
  LoadedModule module_;
};

class EmulatedDevice : public SynchronousDevice {
 public:
  EmulatedDevice(const DeviceInfo& info, Monitor* monitor)
      : SynchronousDevice(info), state_{{}, monitor} {}

  const Compiler& compiler() override {
    if (!compiler_) compiler_ = find_cuda_compiler();
    return *compiler_;
  }

  std::unique_ptr<Module> load(const Code& code) override {
    return std::make_unique<EmulatedModule>(*this, state_, code.image);
  }

  std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
    return std::make_unique<MappedBuffer>(state_.memory, bytes);
  }

  double time_with_events_s(const std::function<void()>& work) override {
    state_.busy_s = 0;
    work();
    return state_.busy_s;
  }

 private:
  DeviceState state_;
  std::unique_ptr<Compiler> compiler_;
};

}  // namespace
}  // namespace twinkern::emulator

namespace twinkern {

void add_emulator(Inventory& inventory) {
  try {
    inventory.compilers.push_back({"CUDA on the emulator", find_cuda_compiler()->producer()});
  } catch (const Unsupported& error) {
    inventory.missing.push_back(
        {"CUDA source on the emulator, which still runs given PTX", error.what(), "cuda"});
  }
  const std::uint64_t memory = host_available_bytes();
  inventory.devices.push_back({.api = "cuda",
                               .selector = "emulator",
                               .name = "emulator on " + host_cpu(),
                               .kind = DeviceKind::emulated,
                               .uuid = "",
                               .runtime = "twinkern's PTX emulator",
                               .memory_bytes = memory,
                               .max_buffer_bytes = memory,
                               .cache_bytes = host_cache_bytes(),
                               .shared_bytes = emulator::max_shared_bytes,
                               .compute_units = static_cast<std::uint64_t>(omp_get_max_threads()),
                               .max_block_threads = emulator::max_block_threads,
                               .max_block = {1024, 1024, 64},
                               .max_grid = {2147483647, 65535, 65535},
                               .has_f64 = true,
                               .architecture = emulator::newest_architecture});
}

std::unique_ptr<Device> open_emulator(const DeviceInfo& info, emulator::Monitor* monitor) {
  return std::make_unique<emulator::EmulatedDevice>(info, monitor);
}

}  // namespace twinkern
