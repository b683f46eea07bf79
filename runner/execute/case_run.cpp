#include "runner/execute/case_run.hpp"

#include <fmt/core.h>

#include "backends/libraries/libraries.hpp"
#include "backends/registry.hpp"
#include "core/timing/measuring_kernels.hpp"
#include "core/timing/sampler.hpp"
#include "runner/plan/cases.hpp"
#include "runner/store/saved_outputs.hpp"

namespace twinkern {
namespace {

/// A clock that stays above this fraction of its peak is only moving between neighbouring steps.
constexpr double steady_clock = 0.97;
/// The ceilings are measurements too, so a good kernel can exceed one by a little.
constexpr double ceiling_slack = 1.05;

void require_capable(const CaseRun& case_run) {
  const DeviceInfo& device = case_run.device;
  if (case_run.spec.setup.precision == Precision::f64 && !device.has_f64) {
    throw Unsupported(device.name + " has no f64; try --precision f32");
  }
  if (case_run.spec.library.empty()) require_block(device, case_run.spec.setup.block);
  if (case_run.spec.api == host_api && case_run.spec.cold)
    throw Unsupported("--cold cannot flush the host's cache");
  for (const auto& [name, bytes] : case_run.plan.buffers) {
    if (bytes <= static_cast<double>(device.max_buffer_bytes)) continue;
    throw Unsupported(
        fmt::format("needs {} of memory, with {} in one buffer; the device's largest is {}",
                    format_bytes(case_run.plan.buffer_bytes()), format_bytes(bytes),
                    format_bytes(static_cast<double>(device.max_buffer_bytes))));
  }
}

/// Throws Unsupported where one contender's code cannot run in another's runtime. PTX that a user
/// supplies is exempt, since it is analysed even where it cannot run.
void require_crossable(CaseRun& case_run, const DeviceChoice& choice) {
  const CaseSpec& spec = case_run.spec;
  const bool is_gpu = case_run.device.kind == DeviceKind::gpu;
  if (const std::string& api = spec.compile_settings.assembler; !api.empty()) {
    const DeviceInfo* assembling =
        choice.compiling_on(case_run.device, find_backend(api).languages.at(0));
    if (!is_gpu || assembling == nullptr)
      throw Unsupported(
          "running one API's machine code under the other takes an NVIDIA GPU that both see");
    case_run.compiling_device = *assembling;
  }
  if (spec.compile_settings.code.empty() || spec.compile_settings.ptx) return;
  // `explain` crosses code only to time it, and the emulator's times say nothing.
  if (case_run.device.architecture == 0 || !find_backend(spec.api).takes_ptx ||
      (spec.explained && !is_gpu))
    throw Unsupported("running one API's PTX under the other takes an NVIDIA GPU that both see");
  if (spec.language == Language::cuda || case_run.plan.program.is_ptx || !is_gpu) return;
  const DeviceInfo* compiling = choice.compiling_on(case_run.device, spec.language);
  if (compiling == nullptr)
    throw Unsupported(
        "OpenCL's PTX is made by NVIDIA's OpenCL on this card, which is not among the devices of "
        "this run");
  case_run.compiling_device = *compiling;
}

Timer choose_timer(const CaseRun& case_run) {
  const CaseSpec& spec = case_run.spec;
  const Timer timer = resolve_timer(spec.timer, case_run.plan, case_run.device);
  if (spec.api == host_api || std::ranges::count(find_backend(spec.api).timers, timer) > 0)
    return timer;
  if (spec.timer == Timer::automatic) return Timer::wall;
  throw Unsupported(fmt::format("{} has no --timer {}", api_title(spec.api), name_of(timer)));
}

}  // namespace

void CaseRun::end(Status status, const std::string& reason) {
  result.status = status;
  result.reason = reason;
  const auto& ptx = spec.compile_settings.ptx;
  if (status == Status::failed && !spec.pair && spec.setup.variant == "tuned" && ptx &&
      ptx->label == unedited_label)
    *result.reason +=
        "\nThe tuned kernels differ between versions of twinkern; dump this PTX again.";
  result.time.reset();
}

CaseRun plan_case_run(const CaseSpec& spec, const Catalogue& catalogue,
                      const DeviceChoice& choice) {
  const Workload& workload = find_workload(catalogue, spec.workload);
  CaseRun case_run;
  case_run.spec = spec;
  case_run.result = blank_result(spec);
  const WorkloadInfo info = workload.info();
  case_run.iteration = info.iteration;
  case_run.result.summary = info.summary_table;
  try {
    const std::string key = spec.device_key();
    if (choice.absent.contains(key)) throw Unsupported(choice.absent.at(key));
    if (spec.ranks > choice.ranks) {
      throw Unsupported(
          fmt::format("it takes {0} ranks, and has {1}; start `run` or `study` by mpirun -n {0}",
                      spec.ranks, choice.ranks));
    }
    if (spec.api != host_api && !choice.devices.contains(key))
      throw Unsupported(
          fmt::format("it runs on {}'s device, which --api leaves out", api_title(spec.api)));
    case_run.result.device = case_run.device =
        spec.api == host_api ? host_device() : choice.devices.at(key);
    if (!spec.library.empty() && spec.api != host_api &&
        case_run.device.kind == DeviceKind::emulated)
      throw Unsupported(api_title(spec.library) + " needs an NVIDIA GPU; see `twinkern devices`");
    case_run.plan = workload.plan(spec.setup_on(case_run.device));
    require_outputs_savable(spec, case_run.plan);
    if (spec.api == host_api) case_run.plan.waits_on_host = true;
    require_capable(case_run);
    require_crossable(case_run, choice);
    case_run.timer = choose_timer(case_run);
  } catch (const RuledOut& error) {
    case_run.end(Status::skipped, error.what());
    if (case_run.result.pair) case_run.result.pair->ruled_out = true;
  } catch (const Unsupported& error) {
    case_run.end(Status::skipped, error.what());
  }
  return case_run;
}

void share_timer(const CaseRuns& group) {
  const auto is_too_long = [](const CaseRun* each) {
    return each->live() && each->plan.launches > most_gated_launches;
  };
  if (std::ranges::none_of(group, is_too_long)) return;
  for (CaseRun* each : group) {
    if (each->spec.timer == Timer::automatic && each->timer == Timer::stamps)
      each->timer = Timer::events;
  }
}

void assess(CaseRun& case_run, const Ceilings& ceilings) {
  CaseResult& result = case_run.result;
  if (!result.time) return;
  const Timing& time = *result.time;
  Metrics metrics{
      case_run.plan.bytes / time.median_s * 1e-9, case_run.plan.flops / time.median_s * 1e-9, {}};
  const double peak = case_run.spec.setup.precision == Precision::f32 ? ceilings.f32_gflop_per_s
                                                                      : ceilings.f64_gflop_per_s;
  if (case_run.plan.fused > 1) metrics.fused = case_run.plan.fused;
  double of_possible = 0;
  if (case_run.plan.has_ceiling && ceilings.copy_gb_per_s > 0 && peak > 0 &&
      case_run.plan.bytes + case_run.plan.flops > 0) {
    const double of_copy = metrics.gb_per_s / ceilings.copy_gb_per_s;
    metrics.of_ceiling = std::max(of_copy, metrics.gflop_per_s / peak);
    // Fused iterations share one transfer of their bytes, but each does all its operations.
    of_possible =
        std::max(of_copy / static_cast<double>(case_run.plan.fused), metrics.gflop_per_s / peak);
  }
  result.metrics = metrics;
  // A transfer over a bus has no roof, and takes as long whether or not its data fits the cache.
  if (!case_run.spec.cold && case_run.plan.has_ceiling &&
      case_run.plan.buffer_bytes() <= static_cast<double>(case_run.device.cache_bytes)) {
    result.flags.push_back(Flag::fits_in_cache);
  }
  if (time.clock_low_mhz && time.clock_high_mhz &&
      static_cast<double>(*time.clock_low_mhz) <
          steady_clock * static_cast<double>(*time.clock_high_mhz)) {
    result.flags.push_back(Flag::clock_dropped);
  }
  if (case_run.plan.consumes_input && case_run.spec.pair) result.flags.push_back(Flag::in_place);
  if (of_possible > ceiling_slack) result.flags.push_back(Flag::above_ceiling);
  if (case_run.device.has_clock && takes_rough_times()) result.flags.push_back(Flag::rough);
}

}  // namespace twinkern
