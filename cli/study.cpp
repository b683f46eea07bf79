#include "runner/plan/study.hpp"

#include "cli/command.hpp"

namespace twinkern {
namespace {

int study(const Arguments& arguments, const Catalogue& catalogue) {
  Study study = load_study(arguments.operands.at(0), arguments.flag("quick"));
  const Catalogue all = with_pairs(catalogue, study);
  override_study(study, axes_of(arguments), all);
  return run_and_report({study.requests, study.info}, arguments, all);
}

}  // namespace

Command study_command() {
  std::vector<OptionInfo> options = job_options();
  options.insert(options.begin(), {"quick", "", "a small version, which suits a CPU"});
  return {.name = "study",
          .summary = "Run a stored set of runs; options replace those of each run",
          .operand = "STUDY",
          .operand_help = "a study of `twinkern list`, or a TOML file",
          .needs_operand = true,
          .options = options,
          .examples =
              "  twinkern study fdtd-apis -o results       also writes results/report.html\n"
              "  twinkern study speed                      the tuned kernels beside the libraries\n"
              "  twinkern study mine.toml --quick",
          .run = study,
          .takes_pairs = false};
}

}  // namespace twinkern
