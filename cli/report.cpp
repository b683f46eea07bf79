#include <algorithm>

#include "cli/command.hpp"
#include "core/system/file_kinds.hpp"
#include "report/progress.hpp"
#include "report/recording/recordings_report.hpp"

namespace twinkern {
namespace {

/// A slip such as `-o results.json` must not cost anyone's results.
void refuse_to_replace(const Path& output, const std::vector<StoredRun>& runs) {
  std::error_code ignored;
  if (is_directory(output, ignored))
    throw InputError("--output: " + output.string() + " is a folder; name the HTML file");
  const auto is_input = [&](const StoredRun& run) { return equivalent(output, run.file, ignored); };
  if (output.extension() == ".json" || std::ranges::any_of(runs, is_input))
    throw InputError("--output: " + output.string() + " is for results; name an HTML file");
}

/// Prints the tables that the run itself printed, in the format asked for.
int print_tables(const Arguments& arguments) {
  const Style style = style_of(arguments);
  for (const std::string option : {"output", "all-code"}) {
    if (arguments.settings.contains(option))
      throw InputError("--" + option + ": is for the HTML report; tables go to standard output");
  }
  if (arguments.operands.size() > 1) throw InputError("--format: prints one run at a time");
  print(report_results(load_run(arguments.operands[0]).results, style));
  return 0;
}

int report_on_recordings(const Arguments& arguments) {
  const Style style = style_of(arguments);
  const std::optional<std::string> output = arguments.value("output");
  if (arguments.flag("all-code"))
    throw InputError("--all-code: is for results, and not for recordings");
  if (output && arguments.value("format"))
    throw InputError("--output: is for the HTML report; tables go to standard output");
  if (output)
    require_replaceable(*output, "report", {arguments.operands.begin(), arguments.operands.end()});
  std::vector<record::Recording> recordings;
  for (const std::string& operand : arguments.operands) {
    if (!record::is_recording(operand))
      throw InputError(
          operand + " is no recording; a report is of recordings or of results, and not of both");
    recordings.push_back(record::read_recording(operand));
  }
  if (output) {
    write_file(*output, recordings_page(recordings));
    ProgressPrinter().note("the report is " + *output);
  } else {
    print(report_recordings(recordings, style));
  }
  return 0;
}

int report(const Arguments& arguments, const Catalogue& /*catalogue*/) {
  if (std::ranges::any_of(arguments.operands, record::is_recording))
    return report_on_recordings(arguments);
  if (arguments.value("format") || arguments.flag("verbose")) return print_tables(arguments);
  std::vector<StoredRun> runs;
  runs.reserve(arguments.operands.size());
  for (const std::string& operand : arguments.operands) runs.push_back(load_run(operand));
  const auto named = arguments.value("output");
  if (!named && runs.size() > 1) throw InputError("a report of several results needs -o FILE.html");
  const Path output = named ? Path(*named) : runs[0].folder() / report_file_name;
  refuse_to_replace(output, runs);
  write_report(runs, output, arguments.flag("all-code"));
  return 0;
}

}  // namespace

Command report_command() {
  return {.name = "report",
          .summary = "Write results as one offline HTML file, or show recordings side by side",
          .operand = "RESULTS",
          .operand_help = "result files or folders, or recordings; several are compared",
          .needs_operand = true,
          .most_operands = SIZE_MAX,
          .options =
              {{"output", "FILE", "the HTML file (default: report.html beside the results)", 'o'},
               {"all-code", "", "hold every row's diffs and graphs, however many"},
               {"format", "FORMAT", "print the tables instead: table, json, csv, markdown or latex",
                0, enum_names(Format())},
               {"verbose", "", "print the tables instead, with the devices and the notes", 'v'}},
          .examples =
              "  twinkern report results\n"
              "  twinkern report results --format latex > tables.tex\n"
              "  twinkern report h100 a100 rtx4090 -o gpus.html\n"
              "  twinkern report cuda.rec ocl.rec",
          .run = report};
}

}  // namespace twinkern
