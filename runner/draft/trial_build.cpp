#include "runner/draft/trial_build.hpp"

#include <fmt/core.h>

#include <regex>

#include "pair_file/workload.hpp"
#include "runner/execute/run_environment.hpp"
#include "runner/execute/timing_group.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/cases.hpp"

namespace twinkern::draft {
namespace {

/// A run's notes are about timing, which a trial does not do.
class SilentObserver : public Observer {
 public:
  void working(const Progress& /*progress*/) override {}
  void finished(const Progress& /*progress*/) override {}
  void note(const std::string& /*message*/) override {}
};

void build_each_side(const Path& file, TrialBuild& trial) {
  const Catalogue catalogue = with_pairs({}, Strings{file});
  const std::vector<Request> requests{with_one_size({file}, catalogue)};
  validate_requests(requests, catalogue);
  SilentObserver observer;
  RunEnvironment environment(requests, catalogue, observer);
  for (const CaseSpec& spec : expand_cases(requests, catalogue, environment.choice().hardware())) {
    const auto leave_unchecked = [&](const std::string& reason) {
      trial.unchecked.push_back(fmt::format("the {} kernel could not be tried here: {}",
                                            language_title(spec.language), reason));
    };
    CaseRun case_run = plan_case_run(spec, catalogue, environment.choice());
    try {
      if (!case_run.live()) throw Unsupported(case_run.result.reason.value_or(""));
      environment.worker().set_problem(spec);
      build_case(environment.worker(), case_run);
    } catch (const CompileError&) {
      trial.refused_by = spec.language;
      throw;
    } catch (const Unsupported& error) {
      leave_unchecked(error.what());
    } catch (const WorkerFault& error) {
      leave_unchecked(error.what());
    }
  }
}

}  // namespace

TrialBuild build_on_trial(const std::string& text) {
  const TempFolder folder;
  const Path file = folder.path() / "draft.toml";
  write_file(file, text);
  TrialBuild trial;
  try {
    build_each_side(file, trial);
  } catch (const std::runtime_error& error) {
    // The user never sees the file whose lines the message names.
    trial.error = std::regex_replace(replace_all(error.what(), (folder.path() / "").string(), ""),
                                     std::regex(R"(draft\.toml(:\d+)?: )"), "");
  }
  return trial;
}

}  // namespace twinkern::draft
