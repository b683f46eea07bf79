#pragma once

#include <functional>
#include <optional>

#include "core/results/stored_run.hpp"
#include "core/workload/workload.hpp"
#include "report/report.hpp"
#include "runner/execute/run.hpp"
#include "runner/plan/request.hpp"

// Commands are declared as data, so that the parser's large header is compiled once.
namespace twinkern {

struct Arguments {
  Strings words;  ///< The words are the whole command line as it was typed.
  Strings operands{};
  Settings settings{};  ///< The settings are the options that were given, by their long names.
  Strings passed_on{};

  /// Gives nothing where the option is absent. Throws InputError where it is empty or given twice.
  [[nodiscard]] std::optional<std::string> value(const std::string& option) const;
  [[nodiscard]] std::optional<std::int64_t> number(const std::string& option, std::int64_t least,
                                                   std::int64_t most = INT64_MAX) const;
  [[nodiscard]] bool flag(const std::string& option) const { return value(option) == "true"; }
};

struct Command {
  std::string name;
  std::string summary;
  /// The help calls the operand by this name, which is empty where the command takes none.
  std::string operand{};
  std::string operand_help{};
  bool needs_operand = false;
  std::size_t most_operands = 1;
  std::vector<OptionInfo> options{};
  Strings passes_on{};  ///< Options with these beginnings are another parser's.
  std::string examples{};
  std::function<int(const Arguments&, const Catalogue&)> run{};
  /// A command with subcommands has no operands, options or `run` of its own.
  std::vector<Command> subcommands{};
  bool takes_pairs = true;     ///< An operand that ends in .toml is a pair file.
  bool takes_program = false;  ///< All words after `--` are passed on as they are.
};

Command devices_command();
Command list_command();
Command run_command();
Command explain_command();
Command profile_command();
Command check_command();
Command record_command();
Command init_command();
Command tune_command();
Command study_command();
Command bench_command();
Command simulate_command();
Command ptx_command();
Command matrix_command();
Command compare_command();
Command report_command();
Command completion_command();

OptionInfo format_option();
OptionInfo colour_option();
Style style_of(const Arguments& arguments);

/// Gives the options of the axes, with --output, --resume, --no-ceilings and --format, less those
/// in `left_out`.
std::vector<OptionInfo> job_options(const Strings& left_out = {});
/// Gives only the settings that are axes of a run.
Settings axes_of(const Arguments& arguments);
/// Runs the job as the arguments say, and prints its report. Gives the exit status.
int run_and_report(Job job, const Arguments& arguments, const Catalogue& catalogue);

constexpr const char* report_file_name = "report.html";
/// Writes the HTML report, and says where it is and what it lacks.
void write_report(const std::vector<StoredRun>& runs, const Path& output, bool all_code);

/// Writes to standard output. Throws InputError where that cannot be written.
void print(const std::string& text);

}  // namespace twinkern
