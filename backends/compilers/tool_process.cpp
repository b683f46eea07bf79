#include "backends/compilers/tool_process.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstring>

#include "core/system/temp_folders.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

constexpr double longest_answer_s = 60;

void require_not_killed(const Strings& command, const ProcessResult& result) {
  if (result.signal == 0 || is_crash_signal(result.signal)) return;
  throw MachineFault(fmt::format("{} was killed from outside, by signal {} ({})", command.at(0),
                                 result.signal, strsignal(result.signal)));
}

/// A compiler's driver exits with the same status however the programs that it started have failed,
/// and removes the files that filled the disk. So only its log shows a fault of the machine.
bool reports_machine_fault(const std::string& line) {
  static const Strings causes{"No space left on device",
                              "Disk quota exceeded",
                              "File too large",
                              "File size limit exceeded",
                              "Cannot allocate memory",
                              "virtual memory exhausted",
                              "out of memory allocating",
                              "LLVM ERROR: out of memory",
                              "Killed signal terminated program",
                              "Terminated signal terminated program",
                              "unable to execute command: Killed",
                              "died due to signal 9",
                              "died due to signal 15"};
  // The log quotes the user's source, where the same words may be in a string or a comment.
  const std::size_t quoted_from = std::min({line.find('"'), line.find("//"), line.find(" | ")});
  return std::ranges::any_of(
      causes, [&](const std::string& cause) { return line.find(cause) < quoted_from; });
}

}  // namespace

ProcessResult run_tool(const Strings& command, const TempFolder& scratch, const Path& start) {
  require_room_to_compile(scratch.path());
  ProcessResult result =
      run_process(command, start, {.variables = {"TMPDIR=" + scratch.path().string()}});
  if (result.status == 0) return result;
  require_not_killed(command, result);
  require_room_to_compile(scratch.path());
  for (const std::string& line : split(result.err, '\n')) {
    if (reports_machine_fault(line))
      throw MachineFault(fmt::format("{} failed by a fault of this machine: {}", command[0], line));
  }
  if (!is_plain_path(scratch.path())) {
    throw MachineFault(
        fmt::format("{} failed, perhaps for the odd characters in {}; name a plain folder in "
                    "TWINKERN_CACHE\n{}",
                    command[0], scratch.path().string(), trim(result.err)));
  }
  return result;
}

ProcessResult query_tool(const Strings& command) try {
  ProcessResult result =
      run_process(command, {}, {.limit_s = std::min(longest_answer_s, process_policy().limit_s)});
  require_not_killed(command, result);
  return result;
} catch (const ProcessTimeout& error) {
  throw MachineFault(fmt::format("`{}` gives no answer: {}", join(command, " "), error.what()));
}

}  // namespace twinkern
