#include "cli/main.hpp"

#include <csignal>
#include <iostream>

#include "cli/completer.hpp"
#include "cli/housekeeping.hpp"
#include "cli/parser.hpp"
#include "pair_file/workload.hpp"
#include "runner/check/sanitized_run.hpp"
#include "runner/mpi/launcher.hpp"
#include "runner/plan/study.hpp"
#include "runner/profile/profiled_run.hpp"
#include "runner/worker/interrupt.hpp"
#include "runner/worker/worker.hpp"

namespace twinkern {
namespace {

/// Throws InputError, naming the right command, where a source file or a study is given as a
/// workload.
void refuse_mistaken_target(const Command& command, const Strings& operands,
                            const Catalogue& catalogue) {
  if (operands.empty() || !contains({"TARGET", "WORKLOAD"}, command.operand)) return;
  const std::string& name = operands[0];
  if (is_pair_path(name) || has_workload(catalogue, name)) return;
  if (name.ends_with(".cu") || name.ends_with(".cl"))
    throw InputError(name + " needs a pair file to run; `twinkern init " + name + "` drafts one");
  if (builtin_studies().contains(name))
    throw InputError("'" + name + "' is a study, and no workload: `twinkern study " + name + '`');
}

/// A command that compiles nothing must not trim the cache: it adds nothing there, and may be
/// reading the very results that would be removed.
bool compiles(const Command& command) {
  return !contains({"list", "record", "init", "matrix", "compare", "report", "completion"},
                   command.name);
}

}  // namespace

int main(int argc, char** argv, const Catalogue& catalogue) {
  try {
    const Strings words(argv, argv + argc);
    // A write past `ulimit -f` then fails with a cause to report, and does not kill the process.
    std::signal(SIGXFSZ, SIG_IGN);
    limit_child_processes({});
    if (words.size() == 2 && words[1] == worker_argument) return serve_as_worker(catalogue);
    if (words.size() == 3 && words[1] == sanitized_argument)
      return serve_as_sanitized(words[2], catalogue);
    if (words.size() == 3 && words[1] == profiled_argument)
      return serve_as_profiled(words[2], catalogue);
    const std::vector commands{devices_command(), list_command(),      record_command(),
                               init_command(),    run_command(),       explain_command(),
                               profile_command(), check_command(),     tune_command(),
                               study_command(),   bench_command(),     simulate_command(),
                               ptx_command(),     matrix_command(),    compare_command(),
                               report_command(),  completion_command()};
    if (words.size() == 3 && words[1] == complete_argument) {
      for (const std::string& word : complete(words[2], commands, catalogue)) print(word + '\n');
      return 0;
    }
    const Invocation invocation = parse_command_line(words, commands);
    if (invocation.command == nullptr) return 0;
    const Arguments& arguments = invocation.arguments;
    refuse_mistaken_target(*invocation.command, arguments.operands, catalogue);
    limit_child_processes(arguments.settings);
    std::optional<CacheUpkeep> upkeep;
    if (compiles(*invocation.command)) upkeep.emplace();
    return invocation.command->run(arguments, invocation.command->takes_pairs
                                                  ? with_pairs(catalogue, arguments.operands)
                                                  : catalogue);
  } catch (const Interrupted& interrupted) {
    return 128 + interrupted.signal;
  } catch (const std::exception& error) {
    std::cerr << "twinkern: " + after_rank_0(error.what()) + '\n';
    return 2;
  }
}

}  // namespace twinkern
