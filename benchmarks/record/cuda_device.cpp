#include <dlfcn.h>

#include <array>
#include <stdexcept>

#include "benchmarks/record/recorded_device.hpp"

namespace twinkern {
namespace {

constexpr const char* ptx_body = R"((.param .u64 data, .param .u64 factor) {
  .reg .u32 %r<3>;
  .reg .u64 %d<5>;
  ld.param.u64 %d0, [data];
  ld.param.u64 %d1, [factor];
  mov.u32 %r0, %ctaid.x;
  mov.u32 %r1, %tid.x;
  mad.lo.u32 %r2, %r0, 256, %r1;
  cvt.u64.u32 %d2, %r2;
  mad.lo.u64 %d3, %d2, 8, %d0;
  mul.lo.u64 %d4, %d2, %d1;
  st.u64 [%d3], %d4;
  ret;
}
)";

/// The driver is opened at run time, so that the benchmark builds without CUDA's headers.
class CudaDevice : public RecordedDevice {
 public:
  CudaDevice(void* driver, std::uint64_t buffer_bytes)
      : driver_(driver), launch_(dlsym(driver, "cuLaunchKernel")) {
    void* context = nullptr;
    call("cuDevicePrimaryCtxRetain", &context, 0);
    call("cuCtxSetCurrent", context);
    const std::string ptx = std::string(".version 6.0\n.target sm_50\n.address_size 64\n") +
                            ".visible .entry usual" + ptx_body + ".visible .entry chosen" +
                            ptx_body;
    void* module = nullptr;
    call("cuModuleLoadData", &module, ptx.c_str());
    call("cuModuleGetFunction", &kernels_[0], module, "usual");
    call("cuModuleGetFunction", &kernels_[1], module, "chosen");
    call("cuMemAlloc_v2", &buffer_, buffer_bytes);
  }

  [[nodiscard]] std::string name() const override {
    std::array<char, 256> text{};
    call("cuDeviceGetName", text.data(), static_cast<int>(text.size()), 0);
    return text.data();
  }

  void launch(Kernel kernel, std::uint64_t words, std::uint64_t factor) override {
    std::array<void*, 2> arguments{&buffer_, &factor};
    void* const none = nullptr;
    call_at(launch_, kernels_.at(static_cast<std::size_t>(kernel)),
            static_cast<unsigned>(words / block), 1U, 1U, block, 1U, 1U, 0U, none, arguments.data(),
            none);
  }

  void finish() override { call("cuCtxSynchronize"); }

 private:
  template <class... Arguments>
  static void call_at(void* function, Arguments... arguments) {
    if (const int status = reinterpret_cast<int (*)(Arguments...)>(function)(arguments...))
      throw std::runtime_error("CUDA gave error " + std::to_string(status));
  }

  void call(const char* name, auto... arguments) const {
    call_at(dlsym(driver_, name), arguments...);
  }

  void* driver_;
  void* launch_;
  std::array<void*, 2> kernels_{};
  std::uint64_t buffer_ = 0;
};

}  // namespace

std::unique_ptr<RecordedDevice> open_cuda_device(std::uint64_t buffer_bytes) {
  void* driver = dlopen("libcuda.so.1", RTLD_NOW);
  if (driver == nullptr || reinterpret_cast<int (*)(unsigned)>(dlsym(driver, "cuInit"))(0) != 0)
    return nullptr;
  return std::make_unique<CudaDevice>(driver, buffer_bytes);
}

}  // namespace twinkern
