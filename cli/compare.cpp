#include "cli/command.hpp"
#include "core/verify/missing_comparisons.hpp"
#include "core/workload/option_values.hpp"
#include "report/compare/changes_report.hpp"
#include "report/progress.hpp"
#include "runner/store/stored_diffs.hpp"

namespace twinkern {
namespace {

std::optional<ContenderChoice> contender_choice(const Arguments& arguments) {
  const std::optional<std::string> text = arguments.value("contender");
  if (!text) return std::nullopt;
  const Strings labels = with_origin("--contender", [&] { return list_items({*text}); });
  if (labels.empty() || labels.size() > 2)
    throw InputError("--contender: takes one label, or the old run's and then the new run's");
  return ContenderChoice{labels.front(), labels.back()};
}

int compare(const Arguments& arguments, const Catalogue& /*catalogue*/) {
  if (arguments.operands.size() != 2)
    throw InputError("compare needs two results, the old and then the new");
  const Style style = style_of(arguments);
  const double threshold =
      parse_percentage(arguments.value("fail-above").value_or("3%"), "--fail-above");
  const std::optional<ContenderChoice> chosen = contender_choice(arguments);
  const StoredRun before = load_run(arguments.operands[0]);
  const StoredRun after = load_run(arguments.operands[1]);
  const Changes changes =
      compare_runs(before.results, after.results, threshold, chosen,
                   arguments.flag("judge-all") ? JudgedTimes::all : JudgedTimes::steady);
  print(report_changes({before, after, changes, stored_listing}, style));
  // The other formats have this advice in their text.
  if ((style.format == Format::json || style.format == Format::csv) &&
      changes.count_not_judged() > 0)
    ProgressPrinter().note(advice_on_unjudged(changes, before));
  // A gate that compared nothing must not pass.
  if (changes.cases.empty()) throw InputError("the two results have no case in common");
  if (changes.regressions() > 0) return 1;
  return changes.gaps.empty() ? 0 : not_compared_status;
}

}  // namespace

Command compare_command() {
  return {.name = "compare",
          .summary = "Show what changed between two runs, and fail on a regression",
          .operand = "RESULTS",
          .operand_help = "two result files or folders, the old and then the new",
          .needs_operand = true,
          .most_operands = 2,
          .options = {{"fail-above", "PERCENT",
                       "fail on a slowdown beyond both this and the noise (default: 3%)"},
                      {"judge-all", "",
                       "also fail on times that drift between runs, as on a CPU or another card"},
                      {"contender", "OLD[,NEW]",
                       "compare this contender alone, or the old run's OLD with the new run's NEW"},
                      format_option()},
          .examples =
              "  twinkern compare before after\n"
              "  twinkern compare before after --contender plain,tiled\n"
              "  twinkern compare main/results.json mine --fail-above 5% --format markdown",
          .run = compare};
}

}  // namespace twinkern
