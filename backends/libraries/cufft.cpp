#include "backends/libraries/calls.hpp"
#include "backends/libraries/cuda_libraries.hpp"

namespace twinkern {
namespace {

constexpr int allocation_failed = 2;

/// Returns the transform's cufftType, and the suffix of the cufftExec function that executes it.
std::pair<int, std::string> type_of(const Transform& transform) {
  const bool is_f32 = transform.precision == Precision::f32;
  if (!transform.is_real) return is_f32 ? std::pair(0x29, "C2C") : std::pair(0x69, "Z2Z");
  if (transform.is_inverse) return is_f32 ? std::pair(0x2c, "C2R") : std::pair(0x6c, "Z2D");
  return is_f32 ? std::pair(0x2a, "R2C") : std::pair(0x6a, "D2Z");
}

}  // namespace

std::unique_ptr<Kernel> bind_cufft(const DeviceAccess& access, const Transform& transform,
                                   Buffer& in, Buffer& out) {
  void* const stream = access.queue();
  int plan = 0;
  const SharedLibrary code = open_cuda_library(
      "cufft", access, [&](const SharedLibrary& each) { bind_call(each, "cufftCreate", &plan)(); });
  const std::shared_ptr<void> owner(nullptr, [code, plan, &access](void* /*none*/) {
    access.queue();
    call<int>(code, "cufftDestroy", plan);
  });
  const auto [type, name] = type_of(transform);
  std::vector<long long> sides(transform.sides.rbegin(), transform.sides.rend());
  long long* const no_gaps = nullptr;
  std::size_t work_bytes = 0;
  const int status = call<int>(code, "cufftMakePlanMany64", plan, static_cast<int>(sides.size()),
                               sides.data(), no_gaps, 1LL, 0LL, no_gaps, 1LL, 0LL, type,
                               static_cast<long long>(transform.batch), &work_bytes);
  if (status != 0) {
    throw Unsupported(fmt::format(
        "cuFFT cannot plan this transform: {}",
        status == allocation_failed ? "out of memory" : fmt::format("status {}", status)));
  }
  bind_call(code, "cufftSetStream", plan, stream)();
  const std::string function = "cufftExec" + name;
  const auto execute = transform.is_real
                           ? bind_call(code, function, plan, in.native(), out.native())
                           : bind_call(code, function, plan, in.native(), out.native(),
                                       transform.is_inverse ? 1 : -1);
  return access.in_sequence({[owner, execute] { execute(); }});
}

}  // namespace twinkern
