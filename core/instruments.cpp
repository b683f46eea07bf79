#include "core/instruments.hpp"

#include <algorithm>
#include <stdexcept>

#include "core/embedded.hpp"
#include "core/host.hpp"
#include "core/statistics.hpp"

namespace twinkern {
namespace {

constexpr std::size_t stamp_cost_samples = 31;

std::unique_ptr<Kernel> bind_gate(Module& module, double hold_s) {
  return module.bind(
      {.kernel = "tk_gate", .arguments = {scalar(static_cast<std::uint64_t>(hold_s * 1e9))}});
}

}  // namespace

Module& Instruments::module() {
  if (!module_) {
    Program program = embedded_program("instruments");
    program.kernels = {"tk_copy", "tk_read", "tk_fma_f32"};
    if (device_.info().has_f64) program.kernels.emplace_back("tk_fma_f64");
    if (device_.info().has_clock) {
      program.kernels.insert(program.kernels.end(), {"tk_gate", "tk_stamp"});
    }
    program.defines = {{"TK_HAS_F64", device_.info().has_f64 ? "1" : "0"},
                       {"TK_HAS_CLOCK", device_.info().has_clock ? "1" : "0"}};
    module_ = device_.load(device_.compiler().compile(program));
  }
  return *module_;
}

Module& Instruments::clock() {
  try {
    if (!plain_clock_) return module();
  } catch (const Unsupported&) {
    plain_clock_ = device_.load({embedded_file("kernels_cuda/clock.ptx"), true, "", {}});
  }
  return *plain_clock_;
}

void Instruments::prepare_stamps() {
  if (second_stamp_) return;
  stamps_ = device_.allocate(2 * sizeof(std::uint64_t));
  first_stamp_ = clock().bind({.kernel = "tk_stamp", .arguments = {stamps_.get(), scalar(0)}});
  second_stamp_ = clock().bind({.kernel = "tk_stamp", .arguments = {stamps_.get(), scalar(1)}});
  const auto gate = bind_gate(clock(), 0);
  for (Kernel* kernel : {gate.get(), first_stamp_.get(), second_stamp_.get()}) kernel->enqueue();
  device_.finish();
}

Instruments::Gated Instruments::time_gated(double hold_s, const std::function<void()>& lead_in,
                                           const std::function<void()>& work) {
  prepare_stamps();
  const auto gate = bind_gate(clock(), hold_s);
  // The gate cannot start before this watch does, so it is shut until the watch reads hold_s.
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
  if (gated.enqueue_s < hold_s) {
    const auto stamps = stamps_->read<std::int64_t>(2);
    gated.work_s = static_cast<double>(stamps[1] - stamps[0]) * 1e-9;
  }
  return gated;
}

void Instruments::wake() {
  if (!device_.info().has_clock) return;
  prepare_stamps();
  first_stamp_->enqueue();
}

double Instruments::stamp_cost_s() {
  if (stamp_cost_s_) return *stamp_cost_s_;
  std::vector<double> samples;
  double hold_s = 200e-6;
  while (samples.size() < stamp_cost_samples) {
    // A stamp as lead-in: in a real sample, too, the first stamp follows a kernel, not the gate.
    const Gated gated = time_gated(hold_s, [&] { first_stamp_->enqueue(); }, [] {});
    if (gated.work_s) {
      samples.push_back(*gated.work_s);
    } else if (hold_s *= 2; hold_s > 1) {
      throw Unsupported(
          "launches wait for the device here, so they cannot be gated; "
          "use --timer events or --timer wall");
    }
  }
  return stamp_cost_s_.emplace(estimate_median(samples).median);
}

std::uint64_t cache_flush_bytes(const DeviceInfo& device) {
  return std::max<std::uint64_t>(2 * device.cache_bytes, 1U << 20U) / 4096 * 4096;
}

Kernel& Instruments::cache_flush() {
  if (!flush_) {
    // It reads: writing would leave dirty lines for the timed kernel to pay for.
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
