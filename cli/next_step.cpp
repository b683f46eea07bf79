#include "cli/next_step.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "report/answer/answer.hpp"
#include "report/run/cells.hpp"
#include "runner/explain/conclusion.hpp"

namespace twinkern {
namespace {

/// Narrows each list that the run multiplied out to the value that this case has.
void narrow_to_case(Settings& settings, const CaseResult& result, const ResultIndex& index) {
  const Cases& all = index.tabled_cases();
  const auto varies = [&](const auto& value_of) {
    return std::ranges::any_of(
        all, [&](const CaseResult* each) { return value_of(*each) != value_of(result); });
  };
  if (varies([](const CaseResult& each) { return each.variant; }))
    settings["variant"].values = {result.variant};
  for (const auto& [key, value] : result.params) {
    const std::string& name = key;
    // A matrix is named by its path, which the results do not keep.
    if (is_compile_label(name) || name == "matrix" ||
        result.id.find('/' + name + '=') == std::string::npos ||
        !varies([&](const CaseResult& each) { return param_of(each, name); }))
      continue;
    if (contains({"size", "block", "precision", "timer"}, name)) {
      settings[name].values = {format_value(value)};
      continue;
    }
    Strings& sets = settings["set"].values;
    const std::size_t replaced =
        std::erase_if(sets, [&](const std::string& each) { return each.starts_with(name + '='); });
    sets.push_back(name + '=' + format_value(value));
    // A pair file's --size stands for one of its parameters.
    if (result.pair && replaced == 0 && settings.contains("size") &&
        settings["size"].values != Strings{format_value(value)})
      settings["size"].values.clear();
  }
}

std::string command_for_case(const Command& command, const Arguments& arguments, const Cases& cases,
                             const ResultIndex& index) {
  Settings settings = axes_of(arguments);
  narrow_to_case(settings, *cases[0], index);
  if (cases.size() == 2 && cases[0]->contender_place > 0)
    settings["contender"].values = {cases[0]->contender + ',' + cases[1]->contender};
  std::string line = fmt::format("twinkern {} {}", command.name, shell_word(arguments.operands[0]));
  for (const OptionInfo& option : command.options) {
    const auto found = settings.find(option.name);
    if (found == settings.end() || contains({"budget", "save-outputs"}, option.name)) continue;
    for (const std::string& value : found->second.values)
      line += " --" + option.name + (option.value.empty() ? "" : ' ' + shell_word(value));
  }
  return line;
}

std::string step_after_run(const Arguments& arguments, const ResultIndex& index) {
  const std::vector<const Comparison*> all = contender_comparisons(index);
  if (all.empty()) return "";
  const Comparison& widest = **std::ranges::max_element(
      all, {}, [](const Comparison* each) { return slowdown_of(*each); });
  const Cases both{&index.find(widest.a), &index.find(widest.b)};
  if (slowdown_of(widest) >= 1 + least_traced_gap && !arguments.settings.contains("ptx"))
    return "Next, to find the line to change: " +
           command_for_case(explain_command(), arguments, both, index);
  if (both[0]->pair)
    return "Next, to look for races: " + command_for_case(check_command(), arguments, both, index);
  return "";
}

}  // namespace

std::string next_step(const Arguments& arguments, const RunOutcome& outcome) {
  // A study has written its report, and tuning ends with a command of its own.
  if (outcome.exit_status() != 0 || outcome.results.study || !outcome.results.tunings.empty())
    return "";
  const ResultIndex index(outcome.results);
  const auto& explanations = outcome.results.explanations;
  if (!arguments.settings.contains("patch") &&
      std::ranges::any_of(explanations, [](const auto& each) { return !each.patch.empty(); }))
    return "Next, to read the change as a diff (--patch FILE saves it): twinkern report " +
           shell_word(outcome.folder.string()) + " --verbose";
  if (explanations.empty() && !outcome.results.against) {
    if (std::string step = step_after_run(arguments, index); !step.empty()) return step;
  }
  return "Next, for charts and the code side by side: twinkern report " +
         shell_word(outcome.folder.string());
}

}  // namespace twinkern
