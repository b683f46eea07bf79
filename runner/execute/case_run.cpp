#include "runner/execute/case_run.hpp"

#include <fmt/core.h>

#include "backends/libraries/libraries.hpp"
#include "core/timing/sampler.hpp"
#include "runner/plan/cases.hpp"
#include "runner/store/saved_outputs.hpp"

namespace twinkern {
namespace {

/// A clock that moves by less is only changing between neighbouring steps.
constexpr double steady_clock = 0.97;
/// The ceilings are measurements too, and a good kernel can pass one by a little.
constexpr double ceiling_slack = 1.05;

void require_capable(const Trial& trial) {
  const DeviceInfo& device = trial.device;
  if (trial.spec.setup.precision == Precision::f64 && !device.has_f64) {
    throw Unsupported(device.name + " has no f64; try --precision f32");
  }
  if (trial.spec.library.empty()) require_block(device, trial.spec.setup.block);
  if (trial.spec.api == host_api && trial.spec.cold)
    throw Unsupported("--cold cannot flush the host's cache");
  for (const auto& [name, bytes] : trial.plan.buffers) {
    if (bytes <= static_cast<double>(device.max_buffer_bytes)) continue;
    throw Unsupported(
        fmt::format("needs {} of memory, with {} in one buffer; the device's largest is {}",
                    format_bytes(trial.plan.buffer_bytes()), format_bytes(bytes),
                    format_bytes(static_cast<double>(device.max_buffer_bytes))));
  }
}

/// PTX that a user gives is looked at even where it cannot run.
void require_crossable(Trial& trial, const DeviceChoice& choice) {
  const CaseSpec& spec = trial.spec;
  if (spec.recipe.code.empty() || spec.recipe.ptx) return;
  if (trial.device.architecture == 0)
    throw Unsupported("running one API's PTX under the other takes an NVIDIA GPU that both see");
  if (spec.recipe.code == "cuda") return;
  const auto opencl = choice.devices.find("opencl");
  if (opencl == choice.devices.end() || !same_hardware(opencl->second, trial.device))
    throw Unsupported(
        "OpenCL's PTX is made by NVIDIA's OpenCL on this card, which is not among the devices of "
        "this run");
  trial.compiling_device = opencl->second;
}

}  // namespace

void Trial::end(Status status, const std::string& reason) {
  result.status = status;
  result.reason = reason;
  result.time.reset();
}

Trial plan_trial(const CaseSpec& spec, const Catalogue& catalogue, const DeviceChoice& choice) {
  const Workload& workload = find_workload(catalogue, spec.workload);
  Trial trial;
  trial.spec = spec;
  trial.result = blank_result(spec);
  const WorkloadInfo info = workload.info();
  trial.iteration = info.iteration;
  trial.result.summary = info.summary_table;
  try {
    if (choice.absent.contains(spec.api)) throw Unsupported(choice.absent.at(spec.api));
    if (spec.ranks > choice.ranks) {
      throw Unsupported(
          fmt::format("it takes {0} ranks, and has {1}; start `run` or `study` by mpirun -n {0}",
                      spec.ranks, choice.ranks));
    }
    if (spec.api != host_api && !choice.devices.contains(spec.api))
      throw Unsupported(
          fmt::format("it runs on {}'s device, which --api leaves out", api_title(spec.api)));
    trial.result.device = trial.device =
        spec.api == host_api ? host_device() : choice.devices.at(spec.api);
    if (!spec.library.empty() && spec.api == "cuda" && trial.device.kind == DeviceKind::emulated)
      throw Unsupported(api_title(spec.library) + " needs an NVIDIA GPU; see `twinkern devices`");
    trial.plan = workload.plan(spec.setup_on(trial.device));
    require_outputs_savable(spec, trial.plan);
    if (spec.api == host_api) trial.plan.waits_on_host = true;
    require_capable(trial);
    require_crossable(trial, choice);
    trial.timer = resolve_timer(spec.timer, trial.plan, trial.device);
  } catch (const RuledOut& error) {
    trial.end(Status::skipped, error.what());
    if (trial.result.pair) trial.result.pair->ruled_out = true;
  } catch (const Unsupported& error) {
    trial.end(Status::skipped, error.what());
  }
  return trial;
}

void assess(Trial& trial, const Ceilings& ceilings) {
  CaseResult& result = trial.result;
  if (!result.time) return;
  const Timing& time = *result.time;
  Metrics metrics{
      trial.plan.bytes / time.median_s * 1e-9, trial.plan.flops / time.median_s * 1e-9, {}};
  const double peak = trial.spec.setup.precision == Precision::f32 ? ceilings.f32_gflop_per_s
                                                                   : ceilings.f64_gflop_per_s;
  if (trial.plan.fused > 1) metrics.fused = trial.plan.fused;
  double of_possible = 0;
  if (trial.plan.has_roof && ceilings.copy_gb_per_s > 0 && peak > 0 &&
      trial.plan.bytes + trial.plan.flops > 0) {
    const double of_copy = metrics.gb_per_s / ceilings.copy_gb_per_s;
    metrics.of_ceiling = std::max(of_copy, metrics.gflop_per_s / peak);
    // Fused iterations move their bytes once between them, and each does all its operations.
    of_possible =
        std::max(of_copy / static_cast<double>(trial.plan.fused), metrics.gflop_per_s / peak);
  }
  result.metrics = metrics;
  // What crosses a bus does so whether or not it stays in the cache afterwards.
  if (!trial.spec.cold && trial.plan.has_roof &&
      trial.plan.buffer_bytes() <= static_cast<double>(trial.device.cache_bytes)) {
    result.flags.push_back(Flag::fits_in_cache);
  }
  if (time.clock_low_mhz && time.clock_high_mhz &&
      static_cast<double>(*time.clock_low_mhz) <
          steady_clock * static_cast<double>(*time.clock_high_mhz)) {
    result.flags.push_back(Flag::clock_dropped);
  }
  if (trial.plan.consumes_input && trial.spec.pair) result.flags.push_back(Flag::in_place);
  if (of_possible > ceiling_slack) result.flags.push_back(Flag::above_ceiling);
}

}  // namespace twinkern
