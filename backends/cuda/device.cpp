#include <fmt/core.h>

#include <array>
#include <vector>

#include "backends/arguments.hpp"
#include "backends/cuda/card_memory.hpp"
#include "backends/cuda/copy_queue.hpp"
#include "backends/cuda/cuda.hpp"
#include "backends/cuda/discovery.hpp"
#include "backends/cuda/memory.hpp"
#include "backends/cuda/nvml.hpp"
#include "backends/cuda/textures.hpp"
#include "backends/driver_cache.hpp"
#include "backends/libraries/libraries.hpp"

namespace twinkern::cuda {
namespace {

class CudaKernel : public Kernel {
 public:
  CudaKernel(Queue& queue, CUfunction function, std::optional<std::size_t> parameters,
             const Launch& launch, TextureReferences& references)
      : queue_(queue),
        references_(references),
        function_(function),
        grid_(launch.grid),
        block_(launch.block),
        shared_bytes_(launch.shared_bytes()),
        arguments_(
            launch,
            [](Buffer& buffer) { return scalar(dynamic_cast<CudaBuffer&>(buffer).address()); },
            [this](const Texture& texture) {
              return scalar(*textures_.emplace_back(texture_object(queue_, texture)));
            }) {
    bind_references();
    if (!parameters) return;
    arguments_.require_count(*parameters);
    if (driver().parameter_info == nullptr) return;
    std::vector<std::size_t> sizes(*parameters);
    for (std::size_t i = 0, offset = 0; i < sizes.size(); ++i) {
      check(driver().parameter_info(function, i, &offset, &sizes[i]), "describe a parameter");
    }
    arguments_.require_sizes(sizes);
  }

  void set_first(const Scalar& value) override { arguments_.set_first(value); }

  void enqueue() override {
    bind_references();
    queue_.record_event();
    check(driver().launch(function_, grid_[0], grid_[1], grid_[2], block_[0], block_[1], block_[2],
                          shared_bytes_, queue_.stream(), arguments_.pointers(), nullptr),
          "launch a kernel");
    queue_.record_event();
  }

 private:
  void bind_references() {
    for (const Texture& texture : arguments_.references()) references_.bind(texture);
  }

  Queue& queue_;
  TextureReferences& references_;
  CUfunction function_;
  Dim3 grid_;
  Dim3 block_;
  std::size_t shared_bytes_;
  std::vector<std::shared_ptr<CUtexObject>> textures_;
  PackedArguments arguments_;
};

/// Counts a kernel's parameters in the PTX. The driver tells the count only by refusing the index
/// after the last, which compute-sanitizer would report as an error of twinkern's.
std::size_t parameter_count(const std::string& ptx, const std::string& kernel) {
  const std::size_t head = ptx.find(".entry " + kernel + '(');
  if (head == std::string::npos) throw CompileError("the PTX has no entry " + kernel);
  const std::string list = ptx.substr(head, ptx.find(')', head) - head);
  return list.find(".param") == std::string::npos ? 0 : split(list, ',').size();
}

CUmodule load_module(const Code& code, const std::string& image) {
  std::array<char, 8192> log{};
  std::vector options{CU_JIT_ERROR_LOG_BUFFER};
  std::vector<void*> values{log.data()};
  const auto add = [&](CUjit_option option, std::size_t number) {
    options.push_back(option);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the driver takes numbers in place of pointers
    values.push_back(reinterpret_cast<void*>(number));
  };
  add(CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES, log.size() - 1);
  if (code.max_registers) add(CU_JIT_MAX_REGISTERS, *code.max_registers);
  if (code.optimisation_level) add(CU_JIT_OPTIMIZATION_LEVEL, *code.optimisation_level);
  CUmodule module = nullptr;
  const CUresult result =
      driver().load_module(&module, image.c_str(), options.size(), options.data(), values.data());
  if (result == CUDA_SUCCESS) return module;
  if (result == CUDA_ERROR_NO_BINARY_FOR_GPU && !code.cubin.empty())
    throw Unsupported("this card cannot run the cubin's architecture");
  throw CompileError(
      trim(fmt::format("the driver refused the {}: {} {}", code.cubin.empty() ? "PTX" : "cubin",
                       describe(result), log.data())));
}

class CudaModule : public Module {
 public:
  CudaModule(Device& device, Queue& queue, const Code& code)
      : device_(device),
        queue_(queue),
        is_cubin_(!code.cubin.empty()),
        image_(is_cubin_ ? code.cubin : ptx_for_driver(code, device.info())),
        module_(nullptr, driver().unload_module) {
    if (!code.is_foreign) ptx_ = code.image;
    queue.make_current();
    module_.reset(load_module(code, image_));
    references_ = std::make_unique<TextureReferences>(queue, module_.get());
  }

  CudaModule(const CudaModule&) = delete;
  CudaModule& operator=(const CudaModule&) = delete;
  ~CudaModule() override { queue_.make_current(); }

  std::unique_ptr<Kernel> bind(const Launch& launch) override {
    require_fixed_block(launch);
    CUfunction function = find(launch.kernel);
    const auto get = [&](CUfunction_attribute which) { return attribute_of(function, which); };
    require_launch(device_.info(), launch.grid, launch.block,
                   launch.shared_bytes() + get(CU_FUNC_ATTRIBUTE_SHARED_SIZE_BYTES));
    require_kernel_block(launch.kernel, launch.block, get(CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK));
    if (launch.shared_bytes() > get(CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES)) {
      check(
          driver().set_function_attribute(function, CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES,
                                          static_cast<int>(launch.shared_bytes())),
          "reserve shared memory");
    }
    return std::make_unique<CudaKernel>(queue_, function, count_parameters(function, launch.kernel),
                                        launch, *references_);
  }

  Device& device() override { return device_; }

  Algebra& algebra() override {
    if (!algebra_) {
      algebra_ = open_nvidia_algebra(
          {[this] { return queue_.stream(); }, [this] { queue_.record_event(); },
           [this](std::size_t bytes) { return std::make_unique<CudaBuffer>(queue_, bytes); },
           device_.info().architecture, cuda_driver_version()});
    }
    return *algebra_;
  }

  std::unique_ptr<Buffer> variable(const std::string& name) override {
    queue_.make_current();
    CUdeviceptr address = 0;
    std::size_t bytes = 0;
    const CUresult result = driver().variable(&address, &bytes, module_.get(), name.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) throw CompileError("there is no variable " + name);
    check(result, "find a variable");
    return std::make_unique<CudaBuffer>(queue_, address, bytes);
  }

  std::unique_ptr<Buffer> image(const TextureLayout& layout) override {
    return std::make_unique<CudaArray>(queue_, layout);
  }

  std::optional<LoadedKernel> usage(const std::string& kernel, std::uint64_t threads,
                                    std::uint64_t shared_bytes) override {
    CUfunction function = find(kernel);
    int blocks = 0;
    check(driver().active_blocks(&blocks, function, static_cast<int>(threads), shared_bytes),
          "work out an occupancy");
    const int most = attribute(device_at(std::stoi(device_.info().selector)),
                               CU_DEVICE_ATTRIBUTE_MAX_THREADS_PER_MULTIPROCESSOR);
    const std::uint64_t whole_warps = (threads + 31) / 32 * 32;
    return LoadedKernel{attribute_of(function, CU_FUNC_ATTRIBUTE_NUM_REGS),
                        static_cast<double>(blocks * whole_warps) / most};
  }

  std::optional<std::string> cubin() override {
    return is_cubin_ ? image_ : find_driver_cubin(image_);
  }

 private:
  CUfunction find(const std::string& kernel) {
    queue_.make_current();
    CUfunction function = nullptr;
    const CUresult result = driver().function(&function, module_.get(), kernel.c_str());
    if (result == CUDA_ERROR_NOT_FOUND) throw CompileError("there is no kernel " + kernel);
    check(result, "find a kernel");
    return function;
  }

  /// A user's cubin has no PTX, so there the driver must be asked after all.
  [[nodiscard]] std::optional<std::size_t> count_parameters(CUfunction function,
                                                            const std::string& kernel) const {
    if (!ptx_) return std::nullopt;
    if (!ptx_->empty()) return parameter_count(*ptx_, kernel);
    if (driver().parameter_info == nullptr)
      throw Unsupported(
          "a cubin's arguments can be checked only with a driver of CUDA 12.4 or later");
    std::size_t count = 0;
    for (std::size_t offset = 0, bytes = 0;
         driver().parameter_info(function, count, &offset, &bytes) == CUDA_SUCCESS;)
      ++count;
    return count;
  }

  static std::uint64_t attribute_of(CUfunction function, CUfunction_attribute which) {
    int value = 0;
    check(driver().function_attribute(&value, which, function), "describe a kernel");
    return value;
  }

  Device& device_;
  Queue& queue_;
  bool is_cubin_;
  std::string image_;  ///< The driver was given these bytes.
  /// The PTX is kept to validate arguments, and is absent where they are known to fit.
  std::optional<std::string> ptx_;
  Owned<CUmodule> module_;
  std::unique_ptr<TextureReferences> references_;
  std::unique_ptr<Algebra> algebra_;
};

class CudaDevice : public Device {
 public:
  explicit CudaDevice(const DeviceInfo& info)
      : Device(info), device_(device_at(std::stoi(info.selector))), queue_(device_) {}

  const Compiler& compiler() override {
    if (!compiler_) compiler_ = compiler_for(device_);
    return *compiler_;
  }
  std::unique_ptr<Module> load(const Code& code) override {
    return std::make_unique<CudaModule>(*this, queue_, code);
  }
  std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
    return std::make_unique<CudaBuffer>(queue_, bytes);
  }
  std::unique_ptr<Buffer> import_memory(const CardMemory& memory, std::size_t bytes) override {
    return map_card_memory(queue_, memory, bytes);
  }
  std::uint64_t free_bytes() override { return queue_.free_bytes(); }
  PinnedMemory allocate_pinned(std::size_t bytes) override { return pinned_memory(queue_, bytes); }

  std::unique_ptr<CopyQueue> open_copy_queue() override { return make_copy_queue(queue_); }

  void flush() override {
    // Where the driver batches launches (under WSL), a query of the stream submits them.
    const CUresult result = driver().query(queue_.stream());
    if (result != CUDA_ERROR_NOT_READY) check(result, "run a kernel");
  }
  void finish() override { queue_.finish(); }
  double time_with_events_s(const std::function<void()>& work) override {
    return queue_.time_s(work);
  }
  void profile(const std::function<void()>& work) override {
    if (driver().start_profiler == nullptr) throw Unsupported("the driver cannot start a profiler");
    queue_.make_current();
    check(driver().start_profiler(), "start the profiler");
    work();
    check(driver().stop_profiler(), "stop the profiler");
  }
  [[nodiscard]] int simultaneous_processes() const override {
    // This is CU_DEVICE_ATTRIBUTE_MPS_ENABLED, which headers and drivers before CUDA 12.3 lack.
    const auto mps_enabled = static_cast<CUdevice_attribute>(133);
    int has_mps = 0;
    if (driver().device_attribute(&has_mps, mps_enabled, device_) != CUDA_SUCCESS || has_mps == 0)
      return 1;
    return std::max(nvml_count_mps_clients(info()), 1);
  }

 private:
  CUdevice device_;
  Queue queue_;
  std::unique_ptr<Compiler> compiler_;
};

}  // namespace
}  // namespace twinkern::cuda

std::unique_ptr<twinkern::Device> twinkern::open_cuda_device(const DeviceInfo& info) {
  return std::make_unique<cuda::CudaDevice>(info);
}
