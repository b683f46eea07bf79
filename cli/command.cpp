#include "cli/command.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <cstring>

#include "cli/next_step.hpp"
#include "core/system/file_kinds.hpp"
#include "core/verify/missing_comparisons.hpp"
#include "core/verify/mixed_precision.hpp"
#include "core/workload/option_values.hpp"
#include "report/html/page.hpp"
#include "report/progress.hpp"
#include "report/ptx/report.hpp"
#include "runner/mpi/launcher.hpp"
#include "runner/store/result_folder.hpp"
#include "runner/store/stored_diffs.hpp"

namespace twinkern {
namespace {

void print_diffs(const RunOutcome& outcome, const Style& style) {
  if (style.format == Format::json || style.format == Format::csv) return;
  for (const auto diff : {diff_edits, diff_regressions}) {
    const PtxDiffs found = diff(outcome.results, outcome.folder);
    if (!found.diffs.empty()) print('\n' + report_diffs(found.diffs, {.unified = true}, style));
  }
}

void note_problems(const RunOutcome& outcome, Observer& observer) {
  const auto& cases = outcome.results.cases;
  if (const auto failed = std::ranges::count(cases, Status::failed, &CaseResult::status))
    observer.note(std::to_string(failed) + " of " + std::to_string(cases.size()) + " cases failed");
  if (const auto missing = missing_comparisons(cases);
      outcome.exit_status() == not_compared_status && !missing.empty())
    observer.note("NOT VERIFIED: " + missing[0].result->id + ": " + missing[0].reason);
  if (const std::optional<Against>& against = outcome.results.against;
      against && against->outcome != AgainstOutcome::passed)
    observer.note(against_conclusion(*against));
  for (const std::string& sentence : mixed_precisions(outcome.results)) observer.note(sentence);
}

}  // namespace

std::optional<std::string> Arguments::value(const std::string& option) const {
  const auto found = settings.find(option);
  if (found == settings.end()) return std::nullopt;
  const Setting& setting = found->second;
  if (setting.values.size() > 1) throw InputError(setting.origin + ": is given twice");
  if (setting.values.at(0).empty()) throw InputError(setting.origin + ": is empty");
  return setting.values[0];
}

std::optional<std::int64_t> Arguments::number(const std::string& option, std::int64_t least,
                                              std::int64_t most) const {
  const std::optional<std::string> text = value(option);
  if (!text) return std::nullopt;
  return with_origin("--" + option, [&] {
    const std::vector<std::int64_t> values = parse_integers({*text}, least, most);
    if (values.size() > 1) throw InputError("takes one value");
    return values[0];
  });
}

OptionInfo format_option() {
  return {"format", "FORMAT", "table (default), json, csv, markdown or latex", 0,
          enum_names(Format())};
}

OptionInfo colour_option() {
  return {"color", "WHEN", "auto (default), always or never", 0, {"auto", "always", "never"}};
}

Style style_of(const Arguments& arguments) {
  const Strings times = colour_option().choices;
  const std::string colour = arguments.value("color").value_or("auto");
  if (!contains(times, colour))
    throw InputError("--color: " + unknown_name("value", colour, times));
  // mpirun gives a terminal even where its own output goes to a file.
  const bool suits_colour = takes_colour(stdout) && !launched().has_launcher;
  return {parse_enum<Format>("format", arguments.value("format").value_or("table")),
          colour == "always" || (colour == "auto" && suits_colour), arguments.flag("verbose")};
}

std::vector<OptionInfo> job_options(const Strings& left_out) {
  std::vector<OptionInfo> options = run_options();
  options.push_back(
      {"output", "DIR", "for results.json, source and PTX (default: in the cache)", 'o'});
  options.push_back({"resume", "", "keep the cases that are already there, and run the rest"});
  options.push_back(
      {"no-ceilings", "", "skip the peak rates, which are slow to measure under a sanitizer"});
  options.push_back(format_option());
  options.push_back({"verbose", "", "also print the devices, the notes and every table", 'v'});
  std::erase_if(options, [&](const OptionInfo& option) { return contains(left_out, option.name); });
  return options;
}

Settings axes_of(const Arguments& arguments) {
  Settings axes = arguments.settings;
  std::erase_if(axes, [](const auto& entry) {
    return std::ranges::count(run_options(), entry.first, &OptionInfo::name) == 0;
  });
  return axes;
}

int run_and_report(Job job, const Arguments& arguments, const Catalogue& catalogue) {
  const Style style = style_of(arguments);
  job.command = arguments.words;
  job.output = arguments.value("output").value_or("");
  job.resume = arguments.flag("resume");
  job.measures_ceilings = !arguments.flag("no-ceilings");
  // A study's report is written last, when a refusal would come too late.
  if (job.study && !job.output.empty())
    require_replaceable(result_folder_of(job.output) / report_file_name, "report");
  ProgressPrinter progress;
  if (const std::optional<int> status = share_job(job, catalogue, progress)) return *status;
  const RunOutcome outcome = run_job(job, catalogue, progress);
  progress.clear();
  print(report_results(outcome.results, style, next_step(arguments, outcome)));
  print_diffs(outcome, style);

  const auto& cases = outcome.results.cases;
  if (outcome.signal != 0) {
    const bool resumes = !job.method || job.method->name() != "tune";
    progress.note(resumes ? "interrupted; the same command with --resume goes on" : "interrupted");
  } else if (outcome.exit_status() == 2) {
    progress.note("no case could run: " + cases.at(0).reason.value_or(""));
  }
  if (const auto withheld = std::ranges::count(cases, true, &CaseResult::time_withheld))
    progress.note(std::to_string(withheld) + " of " + std::to_string(cases.size()) +
                  " times were withheld; --resume takes them again");
  // The other formats go to a file or a program, where nobody would see these messages.
  if (style.format != Format::table) note_problems(outcome, progress);
  progress.note("results, source and PTX are in " + outcome.folder.string());
  if (job.study && !job.output.empty())
    write_report({{outcome.results, outcome.folder / "results.json"}},
                 outcome.folder / report_file_name, false);
  return outcome.exit_status();
}

void write_report(const std::vector<StoredRun>& runs, const Path& output, bool all_code) {
  require_replaceable(output, "report");
  const html::Page page = html::write_page(runs, {stored_listing, all_code});
  write_file(output, page.text);
  ProgressPrinter progress;
  for (const std::string& warning : page.warnings) progress.note(warning);
  progress.note("the report is " + output.string());
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    throw InputError(std::string("cannot write to standard output: ") + std::strerror(errno));
  }
}

}  // namespace twinkern
