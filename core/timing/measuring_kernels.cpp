#include "core/timing/measuring_kernels.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "core/system/files.hpp"
#include "core/system/host.hpp"
#include "core/timing/statistics.hpp"
#include "core/util/embedded.hpp"

namespace twinkern {
namespace {

constexpr std::size_t stamp_cost_samples = 15;
/// After its hold, `tk_gate` waits for a further hold_ns % gate_cycles cycles.
constexpr std::uint64_t gate_cycles = 16384;
/// The flush is twice the largest cache that OpenCL is known to hide, the 256 MiB of AMD's MI300.
constexpr std::uint64_t unknown_cache_flush_bytes = 512U << 20U;

std::unique_ptr<Kernel> bind_gate(Module& module, std::uint64_t hold_ns) {
  return module.bind({.kernel = "tk_gate", .arguments = {scalar(hold_ns)}});
}

}  // namespace

Module& MeasuringKernels::module() {
  if (!module_) {
    Program program = embedded_program("instruments");
    program.kernels = {"tk_copy", "tk_read", "tk_fma_f32"};
    if (device_.info().has_f64) program.kernels.emplace_back("tk_fma_f64");
    if (device_.info().has_clock) {
      program.kernels.insert(program.kernels.end(), {"tk_gate", "tk_tick", "tk_watch", "tk_stamp"});
    }
    program.defines = {{"TK_HAS_F64", device_.info().has_f64 ? "1" : "0"},
                       {"TK_HAS_CLOCK", device_.info().has_clock ? "1" : "0"}};
    module_ = device_.load(device_.compiler().compile(program));
  }
  return *module_;
}

Module& MeasuringKernels::clock() {
  try {
    if (!plain_clock_) return module();
  } catch (const Unsupported&) {
    plain_clock_ = device_.load({embedded_file("kernels_cuda/clock.ptx"), true, "", {}});
  }
  return *plain_clock_;
}

std::unique_ptr<Kernel> MeasuringKernels::bind_stamp(Buffer& stamps, std::size_t word) {
  return clock().bind(
      {.kernel = "tk_stamp", .arguments = {&stamps, scalar(static_cast<int>(word))}});
}

void MeasuringKernels::prepare_stamps() {
  if (second_stamp_) return;
  stamps_ = device_.allocate(stamps_bytes);
  first_stamp_ = bind_stamp(*stamps_, 0);
  second_stamp_ = bind_stamp(*stamps_, 1);
  const auto gate = bind_gate(clock(), 0);
  const auto tick = clock().bind({.kernel = "tk_tick", .arguments = {stamps_.get()}});
  stamps_->fill(0);
  tick->enqueue();
  tick_ns_ = stamps_->read<std::uint64_t>(1)[0];
  for (Kernel* kernel : {gate.get(), first_stamp_.get(), second_stamp_.get()}) kernel->enqueue();
  device_.finish();
}

std::uint64_t MeasuringKernels::dithered_hold_ns(double hold_s) {
  // The sum of two delays of several ticks each is spread evenly over a tick, whatever a cycle
  // lasts.
  const std::uint64_t most = tick_ns_ == 0 ? gate_cycles : std::min(16 * tick_ns_, gate_cycles);
  std::uniform_int_distribution<std::uint64_t> delay(0, most / 2 - 1);
  const auto whole = static_cast<std::uint64_t>(std::llround(hold_s * 1e9 / gate_cycles));
  return whole * gate_cycles + delay(dither_) + delay(dither_);
}

MeasuringKernels::Gated MeasuringKernels::time_gated(double hold_s,
                                                     const std::function<void()>& lead_in,
                                                     const std::function<void()>& work) {
  prepare_stamps();
  const std::uint64_t hold_ns = dithered_hold_ns(hold_s);
  const auto gate = bind_gate(clock(), hold_ns);
  // The gate cannot start before this watch does, so it is shut for the hold, less one tick.
  const Stopwatch watch;
  gate->enqueue();
  device_.flush();
  lead_in();
  first_stamp_->enqueue();
  work();
  second_stamp_->enqueue();
  device_.flush();
  Gated gated{watch.elapsed_s()};
  device_.finish();
  if (gated.enqueue_s * 1e9 + static_cast<double>(tick_ns_) < static_cast<double>(hold_ns)) {
    const auto stamps = stamps_->read<std::int64_t>(6);
    const std::int64_t work_ns = stamps[1] - stamps[0];
    gated.work_s = static_cast<double>(work_ns) * 1e-9;
    if (stamps[4] == stamps[5] && work_ns > 0)
      gated.clock_mhz = static_cast<double>(stamps[3] - stamps[2]) / *gated.work_s * 1e-6;
  }
  return gated;
}

void MeasuringKernels::wake() {
  if (!device_.info().has_clock) return;
  prepare_stamps();
  first_stamp_->enqueue();
}

bool takes_rough_times() { return environment("TWINKERN_ROUGH") == "1"; }

Watch MeasuringKernels::watch(double seconds) {
  if (takes_rough_times()) return {seconds, 0};
  prepare_stamps();
  const auto watch_ns = static_cast<std::uint64_t>(seconds * 1e9);
  const auto kernel =
      clock().bind({.kernel = "tk_watch",
                    .arguments = {stamps_.get(), scalar(watch_ns), scalar(interruption_ns)}});
  kernel->enqueue();
  const auto seen = stamps_->read<std::uint64_t>(3);
  Watch watch{static_cast<double>(seen[0]) * 1e-9, static_cast<double>(seen[2]) * 1e-9};
  // An interrupted kernel may go on with another multiprocessor's count of cycles.
  if (seen[0] > 0 && seen[2] == 0)
    watch.clock_mhz = static_cast<double>(seen[1]) / watch.watched_s * 1e-6;
  // Kernels that run at the same moment leave no leap in the clock, so no time counts as free.
  if (device_.simultaneous_processes() > own_processes_) watch.lost_s = watch.watched_s;
  return watch;
}

void MeasuringKernels::require_quiet_spell() {
  if (!device_.info().has_clock) return;
  for (int attempt = 0; attempt < 10; ++attempt) {
    if (!watch(5e-3).is_interrupted()) return;
  }
  throw Unsupported("another program keeps using the card");
}

double MeasuringKernels::stamp_cost_s() {
  if (stamp_cost_s_) return *stamp_cost_s_;
  std::vector<double> samples;
  double hold_s = 200e-6;
  while (samples.size() < stamp_cost_samples) {
    // The lead-in is a stamp, because in a real sample, too, the first stamp follows a kernel and
    // not the gate.
    const Gated gated = time_gated(hold_s, [&] { first_stamp_->enqueue(); }, [] {});
    if (gated.work_s) {
      samples.push_back(*gated.work_s);
    } else if (hold_s *= 2; hold_s > 1) {
      throw Unsupported(
          "launches wait for the device here, so they cannot be gated; "
          "use --timer events or --timer wall");
    }
  }
  if (tick_ns_ == 0) {
    // No tick was seen from within a kernel, but every reading is a whole number of ticks.
    for (const double each_s : samples) tick_ns_ = std::gcd(tick_ns_, std::llround(each_s * 1e9));
  }
  return stamp_cost_s_.emplace(estimate_median(samples).median);
}

double MeasuringKernels::tick_s(Timer timer) {
  if (timer == Timer::stamps) {
    stamp_cost_s();
  } else if (timer != Timer::events) {
    return 0;
  } else if (device_.info().has_clock) {
    prepare_stamps();  // NVIDIA's events come from the clock that its kernels read.
  } else {
    return device_.event_tick_s();
  }
  return static_cast<double>(tick_ns_) * 1e-9;
}

std::uint64_t cache_flush_bytes(const DeviceInfo& device) {
  std::uint64_t least = 1U << 20U;
  if (device.cache_understated) {
    least = std::max(least, std::min({unknown_cache_flush_bytes, device.memory_bytes / 8,
                                      device.max_buffer_bytes}));
  }
  return std::max(2 * device.cache_bytes, least) / 4096 * 4096;
}

Kernel& MeasuringKernels::cache_flush() {
  if (!flush_) {
    // The flush only reads, since writing would leave dirty lines for the timed kernel to pay for.
    const std::uint64_t bytes = cache_flush_bytes(device_.info());
    flush_buffer_ = device_.allocate(bytes);
    flush_buffer_->fill(0);
    flush_ =
        module().bind({"tk_read", {bytes / 16 / 256, 1, 1}, {256, 1, 1}, {flush_buffer_.get()}});
    flush_->enqueue();
    device_.finish();
  }
  return *flush_;
}

}  // namespace twinkern
