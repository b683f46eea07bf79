#include "runner/check/check.hpp"

#include <utility>

#include "backends/registry.hpp"
#include "core/system/process.hpp"
#include "runner/check/emulated_run.hpp"
#include "runner/check/logs.hpp"
#include "runner/check/oclgrind.hpp"
#include "runner/check/sanitizer.hpp"
#include "runner/check/source_text.hpp"
#include "runner/execute/run_environment.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/contenders.hpp"

namespace twinkern {
namespace {

/// The tools are thousands of times slower than a device, so `check` skips default sizes that need
/// more memory than this limit.
constexpr double most_usual_bytes = 4 << 20U;

/// Moves the case to the language's own back end. Each tool instruments one runtime, whatever back
/// end and device the contender has in a run.
CaseSpec in_runtime_of(Language language, CaseSpec spec) {
  if (language != spec.language) spec.compile_settings.code = spec.contender;
  spec.api = backend_for(language).name;
  spec.device.clear();
  return spec;
}

CheckResult conclude(SanitizedRun sanitized, const Program& program, Language language) {
  for (Fault& fault : sanitized.faults) {
    for (SourcePlace& place : fault.places) add_source_text(place, program, language);
  }
  for (Traffic& traffic : sanitized.traffic) add_source_text(traffic.place, program, language);
  CheckResult check_result{"", "", sanitized.faults.empty() ? sanitized.status : Status::failed};
  if (sanitized.status != Status::ok) check_result.reason = sanitized.reason;
  check_result.faults = std::move(sanitized.faults);
  check_result.traffic = std::move(sanitized.traffic);
  return check_result;
}

/// The sizes are a CPU's, since the tools are slow. The other defaults are the card's, so that the
/// kernel which is checked is the one that `run` times at that size.
Hardware hardware_to_check(const DeviceChoice& choice, const Axes& axes) {
  Hardware hardware = choice.hardware_for(axes.contenders);
  hardware.is_gpu = false;
  return hardware;
}

class Checker {
 public:
  Checker(const Request& request, const Catalogue& catalogue, Observer& observer)
      : catalogue_(catalogue),
        observer_(observer),
        axes_(read_axes(request, catalogue)),
        choice_(choose_devices(survey_machine(), {request}, backend_contenders())),
        specs_(expand_cases({request}, catalogue, hardware_to_check(choice_, axes_))) {}

  std::vector<CheckResult> run() {
    for (CaseSpec spec : specs_) {
      spec.is_sanitized = true;
      ++done_;
      if (spec.language == Language::opencl && !is_given_ptx(spec)) {
        attempt_oclgrind(spec);
      } else {
        attempt(spec, "emulator", [&](const Plan& plan) {
          return emulate(in_runtime_of(Language::cuda, spec), plan);
        });
      }
      // OpenCL's PTX is run under CUDA, so that compute-sanitizer sees the code that NVIDIA's
      // driver made. That takes the card in both APIs.
      if (spec.language == Language::opencl && card_for(spec).size() < 2) continue;
      for (const std::string tool : {"memcheck", "racecheck", "synccheck"}) {
        const bool ran = attempt(spec, "compute-sanitizer " + tool, [&](const Plan& /*plan*/) {
          return under_sanitizer(in_runtime_of(Language::cuda, spec), tool);
        });
        if (ran) continue;
        if (tool == "memcheck" && check_results_.back().status == Status::skipped)
          check_results_.back().tool = "compute-sanitizer";
        break;
      }
    }
    return std::move(check_results_);
  }

 private:
  /// Returns false where the case did not run to its end, in which case it would not under a
  /// further tool either.
  bool attempt(const CaseSpec& spec, const std::string& tool,
               const std::function<SanitizedRun(const Plan&)>& run_tool) {
    observer_.working({done_ - 1, specs_.size(), {}, spec.id + " under " + tool});
    CheckResult check_result{"", "", Status::skipped};
    try {
      const Plan plan = find_workload(catalogue_, spec.workload).plan(spec.setup_on_any_card());
      skip_large_default_size(spec, plan);
      check_result = conclude(run_tool(plan), plan.program, spec.language);
    } catch (const Unsupported& error) {
      check_result.reason = error.what();
    }
    check_result.id = spec.id;
    check_result.tool = tool;
    check_results_.push_back(std::move(check_result));
    return !check_results_.back().reason;
  }

  /// A search that could not be made is listed as skipped, so that "clean" does not cover it.
  void attempt_oclgrind(const CaseSpec& spec) {
    std::string reason;
    attempt(spec, "Oclgrind", [&](const Plan& plan) {
      SanitizedRun sanitized =
          run_under_oclgrind(in_runtime_of(Language::opencl, spec), plan.program);
      reason = sanitized.unsearched_reason;
      return sanitized;
    });
    if (reason.empty()) return;
    check_results_.push_back({spec.id, "Oclgrind --uninitialized", Status::skipped,
                              "Oclgrind could not seek uninitialised local memory: " + reason});
  }

  /// Oclgrind reads only source, so the emulator takes PTX of either language.
  [[nodiscard]] bool is_given_ptx(const CaseSpec& spec) const {
    try {
      return spec.compile_settings.ptx ||
             find_workload(catalogue_, spec.workload).plan(spec.setup_on_any_card()).program.is_ptx;
    } catch (const Unsupported&) {
      return false;  // The attempt plans the case again, and reports the reason.
    }
  }

  void skip_large_default_size(const CaseSpec& spec, const Plan& plan) const {
    const std::string& size = axes_.workload.size;
    if (!axes_.numbers.contains(size) || contains(axes_.given_parameters, size) ||
        plan.buffer_bytes() <= most_usual_bytes ||
        spec.setup.numbers.at(size) == std::ranges::min(axes_.numbers.at(size)))
      return;
    throw Unsupported("it is slow at this size, and a smaller one is checked; --size asks for it");
  }

  /// Returns CUDA's GPU, followed for an OpenCL case by the same card in OpenCL. Devices that are
  /// missing are left out.
  [[nodiscard]] std::vector<DeviceInfo> card_for(const CaseSpec& spec) const {
    const auto cuda = choice_.devices.find(backend_for(Language::cuda).name);
    if (cuda == choice_.devices.end() || cuda->second.kind != DeviceKind::gpu) return {};
    const DeviceInfo* compiling = choice_.compiling_on(cuda->second, spec.language);
    if (spec.language == Language::cuda || compiling == nullptr) return {cuda->second};
    return {cuda->second, *compiling};
  }

  /// Beside a GPU the emulator is a second opinion, so it fails a case only by finding a fault.
  [[nodiscard]] SanitizedRun emulate(const CaseSpec& spec, const Plan& plan) const {
    SanitizedRun sanitized = run_on_emulator(spec, plan.program);
    if (!card_for(spec).empty() && sanitized.status == Status::failed)
      sanitized.status = Status::skipped;
    return sanitized;
  }

  [[nodiscard]] SanitizedRun under_sanitizer(CaseSpec spec, const std::string& tool) const {
    const std::vector<DeviceInfo> devices = card_for(spec);
    if (devices.empty())
      throw Unsupported("compute-sanitizer needs an NVIDIA GPU; see `twinkern devices`");

    spec.inspect = true;
    const TempFolder folder;
    const Path path = folder.path() / "log";
    SanitizedRun sanitized = run_sanitized(sanitizer_command(tool, path), spec, devices);
    const std::string log = exists(path) ? read_file(path) : "";
    sanitized.faults = read_sanitizer_log(log);
    // A log without faults counts as clean only where compute-sanitizer says that it found nothing.
    const bool is_clean = log.find("ERROR SUMMARY: 0 errors") != std::string::npos ||
                          log.find("RACECHECK SUMMARY: 0 hazards") != std::string::npos;
    if (sanitized.status == Status::ok && sanitized.faults.empty() && !is_clean)
      sanitized = {Status::failed, "compute-sanitizer says: " + trim(log.substr(0, 2000))};
    return sanitized;
  }

  const Catalogue& catalogue_;
  Observer& observer_;
  Axes axes_;
  DeviceChoice choice_;
  std::vector<CaseSpec> specs_;
  std::vector<CheckResult> check_results_;
  std::size_t done_ = 0;
};

}  // namespace

std::vector<CheckResult> check_target(const Request& request, const Catalogue& catalogue,
                                      Observer& observer) {
  validate_requests({request}, catalogue);
  refuse_baselines(read_axes(request, catalogue), "check");
  return Checker(request, catalogue, observer).run();
}

}  // namespace twinkern
