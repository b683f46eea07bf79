#include <fmt/core.h>

#include <algorithm>

#include "backends/driver_cache.hpp"
#include "backends/libraries/libraries.hpp"
#include "backends/opencl/compiler.hpp"
#include "backends/opencl/copy_queue.hpp"
#include "backends/opencl/external_memory.hpp"
#include "backends/opencl/images.hpp"
#include "backends/opencl/opencl.hpp"
#include "backends/opencl/queue.hpp"
#include "backends/opencl/rounding.hpp"
#include "core/system/host.hpp"

namespace twinkern::opencl {
namespace {

cl::NDRange to_range(const Dim3& dim, std::size_t dimensions) {
  if (dimensions == 1) return {dim[0]};
  return dimensions == 2 ? cl::NDRange(dim[0], dim[1]) : cl::NDRange(dim[0], dim[1], dim[2]);
}

class ClKernel : public Kernel {
 public:
  ClKernel(Queue& queue, cl::Kernel kernel, ImageArguments images, const Launch& launch,
           bool is_interpreted)
      : queue_(queue),
        kernel_(std::move(kernel)),
        images_(std::move(images)),
        name_(launch.kernel),
        shape_(launch.block),
        threads_(to_range({launch.grid[0] * launch.block[0], launch.grid[1] * launch.block[1],
                           launch.grid[2] * launch.block[2]},
                          launch.dimensions)),
        block_(launch.free_block ? cl::NullRange : to_range(launch.block, launch.dimensions)) {
    for (const Argument& argument : launch.arguments) {
      const auto* buffer = std::get_if<Buffer*>(&argument);
      if (is_interpreted && buffer != nullptr && *buffer != nullptr)
        interpreted_buffers_.push_back(dynamic_cast<ClBuffer&>(**buffer).memory());
    }
  }

  void set_first(const Scalar& value) override {
    check(kernel_.setArg(0, value.size(), value.data()), "set an argument");
  }

  void enqueue() override {
    for (const cl::Buffer& buffer : interpreted_buffers_) mark_as_written(buffer);
    const cl_int status = queue_.get().enqueueNDRangeKernel(kernel_, cl::NullRange, threads_,
                                                            block_, nullptr, queue_.next_event());
    if (status == CL_INVALID_WORK_GROUP_SIZE) {
      throw Unsupported(
          fmt::format("the device cannot run {} in blocks of {}", name_, format_dim(shape_)));
    }
    check(status, "launch a kernel");
  }

 private:
  /// Oclgrind takes a buffer for uninitialised unless the host last wrote it in one piece. Mapping
  /// it for writing counts as that, and changes nothing.
  void mark_as_written(const cl::Buffer& buffer) {
    cl_int status = CL_SUCCESS;
    void* mapped = queue_.get().enqueueMapBuffer(
        buffer, CL_TRUE, CL_MAP_WRITE, 0, buffer.getInfo<CL_MEM_SIZE>(), nullptr, nullptr, &status);
    check(status, "map a buffer");
    check(queue_.get().enqueueUnmapMemObject(buffer, mapped), "unmap a buffer");
  }

  Queue& queue_;
  cl::Kernel kernel_;
  ImageArguments images_;
  std::vector<cl::Buffer> interpreted_buffers_;
  std::string name_;
  Dim3 shape_;
  cl::NDRange threads_;
  cl::NDRange block_;
};

cl_int set_argument(cl::Kernel& kernel, cl_uint index, const Argument& argument,
                    ImageArguments& images) {
  if (const auto* texture = std::get_if<Texture>(&argument))
    return images.set(kernel, index, *texture);
  if (const auto* buffer = std::get_if<Buffer*>(&argument)) {
    if (*buffer == nullptr) return kernel.setArg(index, sizeof(cl_mem), nullptr);
    return kernel.setArg(index, dynamic_cast<ClBuffer&>(**buffer).memory());
  }
  if (const auto* value = std::get_if<Scalar>(&argument)) {
    return kernel.setArg(index, value->size(), value->data());
  }
  return kernel.setArg(index, cl::Local(std::get<SharedBytes>(argument).bytes));
}

class ClModule : public Module {
 public:
  ClModule(Device& owner, cl::Device device, Queue& queue, cl::Program program, std::string ptx)
      : owner_(owner),
        device_(std::move(device)),
        queue_(queue),
        program_(std::move(program)),
        ptx_(std::move(ptx)) {}

  std::unique_ptr<Kernel> bind(const Launch& launch) override {
    cl_int status = CL_SUCCESS;
    cl::Kernel kernel(program_, launch.kernel.c_str(), &status);
    if (status == CL_INVALID_KERNEL_NAME) throw CompileError("there is no kernel " + launch.kernel);
    check(status, "find a kernel");
    require_launch(owner_.info(), launch.free_block ? Dim3{1, 1, 1} : launch.grid, launch.block,
                   launch.shared_bytes());
    // NVIDIA reports a limit of 256 for kernels that run with 1,024, so there the launch decides.
    if (!is_nvidia(device_)) {
      require_kernel_block(launch.kernel, launch.block,
                           kernel.getWorkGroupInfo<CL_KERNEL_WORK_GROUP_SIZE>(device_));
    }
    const cl_uint parameters = kernel.getInfo<CL_KERNEL_NUM_ARGS>();
    if (parameters != launch.arguments.size()) {
      throw CompileError(fmt::format("{} takes {} arguments, and is given {}", launch.kernel,
                                     parameters, launch.arguments.size()));
    }
    ImageArguments images;
    for (cl_uint i = 0; i < parameters; ++i) {
      status = set_argument(kernel, i, launch.arguments[i], images);
      if (status == CL_SUCCESS) continue;
      throw CompileError(fmt::format("argument {} of {} does not fit: {}", i + 1, launch.kernel,
                                     describe(status)));
    }
    return std::make_unique<ClKernel>(queue_, std::move(kernel), std::move(images), launch,
                                      owner_.info().interpreted);
  }

  Device& device() override { return owner_; }

  std::unique_ptr<Buffer> image(const TextureLayout& layout) override {
    return std::make_unique<ClImage>(queue_, layout);
  }

  std::optional<std::string> cubin() override {
    return ptx_.empty() ? std::nullopt : find_driver_cubin(ptx_);
  }

  Algebra& algebra() override {
    if (!algebra_) {
      algebra_ = open_clblast({[this]() -> void* { return queue_.get()(); },
                               [this] { queue_.record_event(); },
                               [this](std::size_t bytes) { return owner_.allocate(bytes); }});
    }
    return *algebra_;
  }

 private:
  Device& owner_;
  cl::Device device_;
  Queue& queue_;
  cl::Program program_;
  std::string ptx_;  ///< The driver was given this text, which is empty for other code than PTX.
  std::unique_ptr<Algebra> algebra_;
};

cl::Context create_context(const cl::Device& device) {
  cl_int status = CL_SUCCESS;
  cl::Context context(device, nullptr, nullptr, nullptr, &status);
  if (status != CL_SUCCESS)
    throw Unsupported("OpenCL could not open the device: " + describe(status));
  return context;
}

class ClDevice : public Device {
 public:
  explicit ClDevice(const DeviceInfo& info)
      : Device(info),
        device_(all_devices().at(std::stoul(info.selector))),
        context_(create_context(device_)),
        queue_(context_, device_),
        compiler_(context_, device_) {}

  const Compiler& compiler() override { return compiler_; }
  std::unique_ptr<Module> load(const Code& code) override {
    if (!code.is_ptx)
      return std::make_unique<ClModule>(*this, device_, queue_, compiler_.load(code), "");
    Code marked = code;
    marked.image = ptx_for_driver(code, info());
    return std::make_unique<ClModule>(*this, device_, queue_, compiler_.load(marked), marked.image);
  }

  std::unique_ptr<Module> load_rounding(const Program& program, Rounding rounding) override {
    const std::optional<Program> changed = with_rounding(program, info(), rounding);
    return changed ? load(compiler_.compile(*changed)) : nullptr;
  }

  std::unique_ptr<Buffer> allocate(std::size_t bytes) override {
    const std::uint64_t room = std::min(info().max_buffer_bytes, free_bytes());
    const std::string wanted = "cannot allocate " + format_bytes(static_cast<double>(bytes));
    if (bytes > room) {
      throw Unsupported(wanted + "; the device has room for a buffer of " +
                        format_bytes(static_cast<double>(room)));
    }
    cl_int status = CL_SUCCESS;
    cl::Buffer memory(context_, CL_MEM_READ_WRITE, std::max<std::size_t>(bytes, 1), nullptr,
                      &status);
    // Drivers allocate on first use. One byte is written now, so that a lack of memory does not
    // show in the middle of a case.
    if (status == CL_SUCCESS) status = queue_.get().enqueueFillBuffer(memory, cl_uchar{0}, 0, 1);
    if (status == CL_MEM_OBJECT_ALLOCATION_FAILURE || status == CL_OUT_OF_HOST_MEMORY ||
        status == CL_OUT_OF_RESOURCES) {
      throw Unsupported(wanted + ": " + describe(status));
    }
    check(status, "allocate memory");
    queue_.finish();
    return std::make_unique<ClBuffer>(queue_, std::move(memory), bytes, &held_bytes_);
  }

  std::unique_ptr<Buffer> import_memory(const CardMemory& memory, std::size_t bytes) override {
    return std::make_unique<ClBuffer>(queue_, import_card_memory(context_, device_, memory), bytes,
                                      &held_bytes_);
  }

  /// OpenCL has no call that pins memory, but drivers pin the mapping of a buffer that is allocated
  /// on the host.
  PinnedMemory allocate_pinned(std::size_t bytes) override {
    cl_int status = CL_SUCCESS;
    const cl::Buffer memory(context_, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR, bytes, nullptr,
                            &status);
    void* mapped = nullptr;
    if (status == CL_SUCCESS) {
      mapped = queue_.get().enqueueMapBuffer(memory, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0, bytes,
                                             nullptr, nullptr, &status);
    }
    if (status != CL_SUCCESS) {
      throw Unsupported(fmt::format("cannot pin {}: {}", format_bytes(static_cast<double>(bytes)),
                                    describe(status)));
    }
    return {static_cast<std::byte*>(mapped), [memory, queue = queue_.get()](std::byte* pinned) {
              queue.enqueueUnmapMemObject(memory, pinned);
              queue.finish();
            }};
  }

  /// The free memory is an estimate, since OpenCL does not tell what other programs hold.
  std::uint64_t free_bytes() override {
    const std::uint64_t left = info().memory_bytes - held_bytes_;
    return uses_host_memory(info()) ? std::min(left, host_available_bytes()) : left;
  }

  std::unique_ptr<CopyQueue> open_copy_queue() override { return make_copy_queue(queue_); }

  void flush() override { check(queue_.get().flush(), "start its work"); }
  void finish() override { queue_.finish(); }
  double time_with_events_s(const std::function<void()>& work) override {
    return queue_.time_s(work);
  }
  [[nodiscard]] double event_tick_s() const override {
    return static_cast<double>(device_.getInfo<CL_DEVICE_PROFILING_TIMER_RESOLUTION>()) * 1e-9;
  }

 private:
  cl::Device device_;
  cl::Context context_;
  Queue queue_;
  DriverCompiler compiler_;
  std::uint64_t held_bytes_ = 0;
};

}  // namespace
}  // namespace twinkern::opencl

std::unique_ptr<twinkern::Device> twinkern::open_opencl_device(const DeviceInfo& info) {
  return std::make_unique<opencl::ClDevice>(info);
}
