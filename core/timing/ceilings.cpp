#include "core/timing/ceilings.hpp"

#include <algorithm>
#include <limits>

#include "core/system/host.hpp"
#include "core/timing/measuring_kernels.hpp"

namespace twinkern {
namespace {

constexpr std::uint64_t block_threads = 256;
constexpr std::uint64_t mib = 1U << 20U;

/// Gives the fastest of a few runs, by the device's clock where there is one.
double best_s(MeasuringKernels& measuring_kernels, const std::function<void()>& work) {
  Device& device = measuring_kernels.device();
  work();
  device.finish();
  double best = std::numeric_limits<double>::infinity();
  for (int run = 0; run < (device.info().kind == DeviceKind::gpu ? 10 : 2); ++run) {
    const Stopwatch watch;
    work();
    device.finish();
    best = std::min(best, watch.elapsed_s());
    if (!device.info().has_clock) continue;
    if (const auto gated_s = measuring_kernels.time_gated(500e-6, work, work).work_s) {
      // The stamps' cost stays in: a ceiling must be a rate that was reached.
      best = std::min(best, *gated_s);
    }
  }
  return best;
}

double copy_gb_per_s(MeasuringKernels& measuring_kernels) {
  Device& device = measuring_kernels.device();
  const std::uint64_t wanted = device.info().kind == DeviceKind::gpu ? 2048 * mib : 128 * mib;
  const std::uint64_t room = std::min(device.free_bytes() / 4, device.info().max_buffer_bytes);
  const std::uint64_t bytes = std::min(wanted, room) / mib * mib;
  if (bytes == 0) return 0;
  const auto from = device.allocate(bytes);
  const auto to = device.allocate(bytes);
  from->fill(0x5a);
  const auto copy = measuring_kernels.module().bind({"tk_copy",
                                                     {bytes / 16 / block_threads, 1, 1},
                                                     {block_threads, 1, 1},
                                                     {to.get(), from.get()}});
  double seconds = best_s(measuring_kernels, [&] { to->copy_from(*from); });
  // An emulated kernel cannot beat the host's own copy, and would only delay the run.
  if (device.info().kind != DeviceKind::emulated)
    seconds = std::min(seconds, best_s(measuring_kernels, [&] { copy->enqueue(); }));
  return 2 * static_cast<double>(bytes) / seconds * 1e-9;
}

template <class Real>
double fma_gflop_per_s(MeasuringKernels& measuring_kernels, const char* name) {
  constexpr double flops_a_turn = 2 * multiply_adds_a_turn;
  Device& device = measuring_kernels.device();
  const bool gpu = device.info().kind == DeviceKind::gpu;
  const std::uint64_t blocks = device.info().compute_units * (gpu ? 32 : 4);
  const auto out = device.allocate(blocks * block_threads * sizeof(Real));
  // The loop grows until it is long enough to time, whatever the device's speed.
  for (int turns = 8;; turns *= 4) {
    const auto kernel =
        measuring_kernels.module().bind({name,
                                         {blocks, 1, 1},
                                         {block_threads, 1, 1},
                                         {out.get(), scalar(Real(0.5)), scalar(turns)}});
    const double seconds = best_s(measuring_kernels, [&] { kernel->enqueue(); });
    if (seconds > 2e-3 || turns > 1 << 20) {
      return flops_a_turn * turns * static_cast<double>(blocks * block_threads) / seconds * 1e-9;
    }
  }
}

}  // namespace

Ceilings measure_ceilings(MeasuringKernels& measuring_kernels) {
  const DeviceInfo& device = measuring_kernels.device().info();
  if (device.interpreted) return {};
  measuring_kernels.require_quiet_spell();
  const Ceilings ceilings{
      copy_gb_per_s(measuring_kernels), fma_gflop_per_s<float>(measuring_kernels, "tk_fma_f32"),
      device.has_f64 ? fma_gflop_per_s<double>(measuring_kernels, "tk_fma_f64") : 0};
  measuring_kernels.require_quiet_spell();
  return ceilings;
}

Ceilings best_of(const Ceilings& a, const Ceilings& b) {
  return {std::max(a.copy_gb_per_s, b.copy_gb_per_s),
          std::max(a.f32_gflop_per_s, b.f32_gflop_per_s),
          std::max(a.f64_gflop_per_s, b.f64_gflop_per_s)};
}

}  // namespace twinkern
