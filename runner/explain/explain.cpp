#include "runner/explain/explain.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <utility>

#include "backends/registry.hpp"
#include "core/analysis/comparison.hpp"
#include "core/analysis/gap_decomposition.hpp"
#include "core/system/file_kinds.hpp"
#include "ptx_tools/analysis/count.hpp"
#include "runner/execute/run_environment.hpp"
#include "runner/explain/conclusion.hpp"
#include "runner/explain/explanation_text.hpp"
#include "runner/explain/investigation.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/compile_settings.hpp"
#include "runner/plan/contenders.hpp"
#include "runner/source/unified_diff.hpp"
#include "runner/store/result_folder.hpp"
#include "runner/store/stored_diffs.hpp"

namespace twinkern {
namespace {

KernelDifference difference_of(const ptx::FunctionDiff& function, const ptx::ModuleDiff& diff) {
  const auto [first, second] = function.ptx.routines;
  KernelDifference kernel{first->name, !diff.reaches_difference(function)};
  if (second->name != first->name) kernel.b_name = second->name;
  if (function.sass) kernel.sass = ptx::name_of_verdict(function.verdict);
  for (const ptx::FunctionDiff* part : diff.with_callees(function)) {
    for (const ptx::Finding& finding : part->findings) {
      kernel.findings.push_back(part == &function
                                    ? finding.text
                                    : finding.text + ", in " +
                                          ptx::source_name(part->ptx.routines[0]->name));
    }
  }
  return kernel;
}

std::uint64_t called_instructions(const ptx::Listing& listing) {
  std::uint64_t instructions = 0;
  for (const ptx::FunctionCount& each : ptx::count_functions(listing.module, {listing.launched})) {
    if (!each.is_entry) instructions += each.count.instructions;
  }
  return instructions;
}

/// Adds the kernels' differences to the explanation, and returns the instruction counts of the
/// functions that each side's kernels call.
CalledInstructions add_kernels(Explanation& explanation, const CaseResult& a, const CaseResult& b,
                               const Path& folder) {
  const auto of_a = stored_listing(a, folder);
  const auto of_b = stored_listing(b, folder);
  if (!of_a || !of_b) return {};
  const ptx::ModuleDiff diff(*of_a, *of_b, {contender_title(a), contender_title(b)},
                             {of_a->launched});
  for (const ptx::FunctionDiff& function : diff.functions) {
    const auto [first, second] = function.ptx.routines;
    if (first != nullptr && second != nullptr && contains(of_a->launched, first->name) &&
        contains(of_b->launched, second->name))
      explanation.kernels.push_back(difference_of(function, diff));
  }
  return {called_instructions(*of_a), called_instructions(*of_b)};
}

/// Drivers and the PTX tools name a kernel by its symbol, but a reader knows its name in the
/// source.
void demangle_messages(CaseResult& result) {
  for (std::optional<std::string>* message : {&result.reason, &result.no_execution_reason}) {
    if (*message) *message = ptx::with_source_names(**message);
  }
  for (KernelRecord& kernel : result.kernels) {
    if (kernel.no_sass_reason)
      kernel.no_sass_reason = ptx::with_source_names(*kernel.no_sass_reason);
  }
  if (!result.build) return;
  for (std::string& change : result.build->crossing) change = ptx::with_source_names(change);
}

/// Returns nothing where the case's time can be compared with that of case `a`.
std::optional<std::string> why_times_not_comparable(const CaseResult& result, const CaseResult& a) {
  if (result.status == Status::failed) return result.id + " failed";
  if (!result.time || !result.device || !a.time || !a.device) return result.reason.value_or("");
  if (auto reason = why_not_comparable(*result.device, *a.device)) {
    return result.api == a.api && a.contender_place > 0
               ? *reason
               : "timing it takes an NVIDIA GPU that both APIs see, and " + *reason;
  }
  const Timing& time = *result.time;
  if (time.timing_group != a.time->timing_group ||
      (time.timer != Timer::wall && time.wall_samples_s.empty()))
    return "the cases were not sampled together by `explain`, or do not fit in memory together";
  return std::nullopt;
}

void add_decompositions(Explanation& explanation, const Results& results) {
  const CaseResult& a = find_case(results, explanation.a);
  std::vector<const Timing*> times;
  for (const std::string& id :
       {explanation.a, explanation.b, explanation.a_under_b, explanation.b_under_a}) {
    const CaseResult& result = find_case(results, id);
    explanation.missing = why_times_not_comparable(result, a);
    if (explanation.missing || !result.time) break;
    times.push_back(&*result.time);
  }
  if (times.size() < 2) return;
  times.resize(4);
  CrossedTimes crossed{times[0], times[1], times[2], times[3]};
  if (!explanation.b_reassembled.empty()) {
    const CaseResult& reassembled = find_case(results, explanation.b_reassembled);
    if (reassembled.time && !why_times_not_comparable(reassembled, a))
      crossed.b_reassembled = &*reassembled.time;
    crossed.is_reassembled_in_b_runtime = reassembled.api != a.api;
  }
  decompose_gap(crossed, explanation);
}

class ExplainMethod : public JobMethod {
 public:
  ExplainMethod(const Axes& axes, ExplainOptions options)
      : workload_(axes.workload),
        contenders_(axes.contenders.size()),
        options_(std::move(options)) {}

  [[nodiscard]] std::string name() const override { return "explain"; }

  std::vector<CaseSpec> choose_cases(std::vector<CaseSpec> specs, RunEnvironment& environment,
                                     Observer& /*observer*/) override {
    std::vector<CaseSpec> cases;
    // The contender is the innermost axis, and each contender has one set of compile settings.
    for (auto first = specs.begin(); first != specs.end();
         first += static_cast<std::ptrdiff_t>(contenders_)) {
      const std::span twins(first, contenders_);
      for (CaseSpec& spec : twins) spec.explained = spec.inspect = spec.count_executed = true;
      std::ranges::sort(twins, contender_precedes);
      cases.insert(cases.end(), twins.begin(), twins.end());
      for (const CaseSpec& other : twins.subspan(1))
        plan(twins[0], other, environment.choice(), cases);
    }
    if (!options_.patch.empty() && planned_.size() > 1) {
      throw InputError(
          fmt::format("--patch: a patch is for one gap, and these options make {}; name one size, "
                      "variant and pair of contenders",
                      planned_.size()));
    }
    return cases;
  }

  void conclude(Results& results, const JobResources& resources) const override {
    const Path& folder = resources.folder.path();
    const ExperimentTime time{options_.experiment_time_s,
                              since_start_.elapsed_s() / static_cast<double>(planned_.size())};
    for (auto [explanation, sides] : planned_) {
      for (CaseResult& result : results.cases) {
        if (contains(explanation.ids(), result.id)) demangle_messages(result);
      }
      add_decompositions(explanation, results);
      const CaseResult& a = find_case(results, explanation.a);
      const CaseResult& b = find_case(results, explanation.b);
      const CalledInstructions called = add_kernels(explanation, a, b, folder);
      explanation.sentences = put_into_words(explanation, a, b, called);
      explanation.conclusion = conclusion_of(explanation, a, b);
      std::erase_if(results.explanations, [&](const Explanation& earlier) {
        return earlier.a == a.id && earlier.b == b.id;
      });
      results.explanations.push_back(std::move(explanation));
    }
    if (options_.is_split_only) return;
    // Every split is in the results by now, so that an interrupt loses none.
    const std::size_t first = results.explanations.size() - planned_.size();
    for (std::size_t i = 0; i < planned_.size(); ++i) {
      Explanation explanation = results.explanations[first + i];
      investigate(explanation, planned_[i].second, results, resources, time);
      explanation.conclusion = conclusion_of(explanation, find_case(results, explanation.a),
                                             find_case(results, explanation.b));
      results.explanations[first + i] = explanation;
      if (!options_.patch.empty()) write_patch(explanation, resources.observer);
    }
  }

 private:
  void write_patch(const Explanation& explanation, Observer& observer) const {
    if (explanation.patch.empty()) {
      return observer.note(fmt::format(
          "no remedy is a verified edit of the source alone, so {} is not written{}",
          options_.patch.string(),
          std::filesystem::exists(options_.patch) ? ": the patch that is there is an earlier one"
                                                  : ""));
    }
    write_file(options_.patch, explanation.patch);
    observer.note(fmt::format("the patch holds {}; apply it from this folder with: {} < {}",
                              patched_remedies(explanation),
                              source::patch_command(explanation.patch),
                              shell_word(options_.patch)));
  }

  /// Only CUDA loads a cubin, so the case that has one API's assembler and the other's runtime
  /// always runs there.
  std::string plan_reassembled(const CaseSpec& a, CaseSpec b, const DeviceChoice& choice,
                               std::vector<CaseSpec>& cases) const {
    const bool in_own_runtime = find_backend(b.api).takes_cubin;
    const auto device = choice.devices.find(b.device_key());
    if (in_own_runtime == find_backend(a.api).takes_cubin || device == choice.devices.end() ||
        gpu_architecture(device->second) == 0)
      return "";
    b.compile_settings.assembler = in_own_runtime ? a.api : b.api;
    if (!in_own_runtime) b.cross_to(find_contender(workload_, a.contender));
    b.count_executed = false;
    return cases.emplace_back(named(std::move(b), workload_)).id;
  }

  /// Plans the explanation of `a` against `b`, and adds the crossed cases that it needs to `cases`.
  void plan(const CaseSpec& a, const CaseSpec& b, const DeviceChoice& choice,
            std::vector<CaseSpec>& cases) {
    const auto crossed = [&](CaseSpec spec, const CaseSpec& runtime) {
      if (spec.api == runtime.api) return spec.id;
      spec.cross_to(find_contender(workload_, runtime.contender));
      spec.count_executed = false;
      return cases.emplace_back(named(std::move(spec), workload_)).id;
    };
    Explanation explanation{a.id, b.id, crossed(a, b), crossed(b, a)};
    explanation.b_reassembled = plan_reassembled(a, b, choice, cases);
    planned_.emplace_back(std::move(explanation), std::vector{a, b});
  }

  WorkloadInfo workload_;
  std::size_t contenders_;  ///< Only the contenders that are run are counted.
  ExplainOptions options_;
  Stopwatch since_start_;
  std::vector<std::pair<Explanation, std::vector<CaseSpec>>> planned_;
};

}  // namespace

Job explain_job(const Request& request, const Catalogue& catalogue, const ExplainOptions& options) {
  const Axes axes = read_axes(request, catalogue);
  const bool is_listed = !axes.workload.contenders.empty();
  if (axes.contenders.size() < 2 || (!is_listed && axes.workload.languages.size() == 1)) {
    std::string origin = request.workload;
    for (const char* option : {"api", "contender"}) {
      if (request.settings.contains(option)) origin = request.settings.at(option).origin;
    }
    throw InputError(origin + (is_listed ? ": explain compares two contenders or more"
                                         : ": explain compares both APIs"));
  }
  refuse_baselines(axes, "explain");
  require_one_compile_setting(request.settings, "explain");
  if (!options.patch.empty())
    with_origin("--patch", [&] { require_replaceable(options.patch, "patch"); });
  return {.requests = {request}, .method = std::make_shared<ExplainMethod>(axes, options)};
}

}  // namespace twinkern
