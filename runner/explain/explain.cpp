#include "runner/explain/explain.hpp"

#include <algorithm>
#include <utility>

#include "core/analysis/comparison.hpp"
#include "core/analysis/gap_decomposition.hpp"
#include "ptx_tools/analysis/count.hpp"
#include "runner/explain/explanation_text.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/compile_settings.hpp"
#include "runner/store/stored_diffs.hpp"

namespace twinkern {
namespace {

KernelDifference difference_of(const ptx::FunctionDiff& function, const ptx::ModuleDiff& diff) {
  const auto [first, second] = function.ptx.routines;
  KernelDifference kernel{first->name, !diff.reaches_difference(function)};
  if (second->name != first->name) kernel.opencl_name = second->name;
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

/// Adds the kernels, and gives the instructions of the functions that each side's kernels call.
CalledInstructions add_kernels(Explanation& explanation, const CaseResult& cuda,
                               const CaseResult& opencl, const Path& folder) {
  const auto a = stored_listing(cuda, folder);
  const auto b = stored_listing(opencl, folder);
  if (!a || !b) return {};
  const ptx::ModuleDiff diff(*a, *b, {"CUDA", "OpenCL"}, {a->launched});
  for (const ptx::FunctionDiff& function : diff.functions) {
    const auto [first, second] = function.ptx.routines;
    if (first != nullptr && second != nullptr && contains(a->launched, first->name) &&
        contains(b->launched, second->name))
      explanation.kernels.push_back(difference_of(function, diff));
  }
  return {called_instructions(*a), called_instructions(*b)};
}

/// Drivers and the PTX tools know a kernel by its symbol, and a reader by its name in the source.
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

/// Why the case's time cannot stand beside that of plain CUDA, if it cannot.
std::optional<std::string> obstacle(const CaseResult& result, const CaseResult& cuda) {
  if (result.status == Status::failed) return result.id + " failed";
  if (!result.time || !result.device || !cuda.time || !cuda.device)
    return result.reason.value_or("");
  if (auto reason = why_not_comparable(*result.device, *cuda.device)) {
    return "timing it takes an NVIDIA GPU that both APIs see, and " + *reason;
  }
  const Timing& time = *result.time;
  if (time.timing_group != cuda.time->timing_group ||
      (time.timer != Timer::wall && time.wall_samples_s.empty()))
    return "the cases were not sampled together by `explain`, or do not fit in memory together";
  return std::nullopt;
}

void add_decompositions(Explanation& explanation, const Results& results) {
  const CaseResult& cuda = find_case(results, explanation.cuda);
  std::vector<const Timing*> times;
  for (const std::string& id : explanation.ids()) {
    const CaseResult& result = find_case(results, id);
    explanation.missing = obstacle(result, cuda);
    if (explanation.missing || !result.time) break;
    times.push_back(&*result.time);
  }
  if (times.size() < 2) return;
  times.resize(4);
  decompose_gap({times[0], times[1], times[2], times[3]}, explanation);
}

class Explaining : public Method {
 public:
  explicit Explaining(WorkloadInfo workload) : workload_(std::move(workload)) {}

  [[nodiscard]] std::string name() const override { return "explain"; }

  std::vector<CaseSpec> choose_cases(std::vector<CaseSpec> specs, RunEnvironment& /*environment*/,
                                     Observer& /*observer*/) override {
    std::vector<CaseSpec> cases;
    // The API is the innermost axis, and each has one recipe.
    for (std::size_t i = 0; i < specs.size(); i += 2) {
      CaseSpec& cuda = specs[i];
      CaseSpec& opencl = specs[i + 1];
      for (CaseSpec* spec : {&cuda, &opencl})
        spec->explained = spec->inspect = spec->count_executed = true;
      const CaseSpec cuda_under_opencl = crossed(cuda, opencl.api);
      const CaseSpec opencl_under_cuda = crossed(opencl, cuda.api);
      planned_.push_back({cuda.id, opencl.id, cuda_under_opencl.id, opencl_under_cuda.id});
      cases.insert(cases.end(), {cuda, opencl, cuda_under_opencl, opencl_under_cuda});
    }
    return cases;
  }

  void conclude(Results& results, const Path& folder) const override {
    for (Explanation explanation : planned_) {
      for (CaseResult& result : results.cases) {
        if (contains(explanation.ids(), result.id)) demangle_messages(result);
      }
      add_decompositions(explanation, results);
      const CaseResult& cuda = find_case(results, explanation.cuda);
      const CaseResult& opencl = find_case(results, explanation.opencl);
      const CalledInstructions called = add_kernels(explanation, cuda, opencl, folder);
      explanation.sentences = put_into_words(explanation, cuda, opencl, called);
      std::erase_if(results.explanations,
                    [&](const Explanation& earlier) { return earlier.ids() == explanation.ids(); });
      results.explanations.push_back(std::move(explanation));
    }
  }

 private:
  [[nodiscard]] CaseSpec crossed(CaseSpec spec, const std::string& runtime) const {
    spec.compile_settings.code = std::exchange(spec.api, runtime);
    spec.count_executed = false;
    return named(std::move(spec), workload_);
  }

  WorkloadInfo workload_;
  std::vector<Explanation> planned_;
};

}  // namespace

Job explain_job(Request request, const Catalogue& catalogue) {
  const Axes axes = read_axes(request, catalogue, false);
  if (axes.apis.size() < 2 || axes.workload.apis.size() == 1)
    throw InputError((request.settings.contains("api") ? "--api" : request.workload) +
                     ": explain compares both APIs");
  refuse_baselines(axes, "explain");
  request.settings.erase("api");  // for CUDA to come first
  require_one_compile_setting(request.settings, "explain");
  return {
      .requests = {request},
      .method = std::make_shared<Explaining>(find_workload(catalogue, request.workload).info())};
}

}  // namespace twinkern
