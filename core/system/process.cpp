#include "core/system/process.hpp"

#include <fmt/core.h>
#include <poll.h>
#include <sys/syscall.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <stdexcept>

#include "core/system/host.hpp"
#include "core/system/process_guard.hpp"
#include "core/system/spawner.hpp"
#include "core/system/temp_folders.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

Strings environment_with(const Strings& variables) {
  Strings all = variables;
  for (char** entry = environ; *entry != nullptr; ++entry) {
    const std::string_view variable = *entry;
    const auto has_its_name = [&](const std::string& given) {
      return given.starts_with(variable.substr(0, variable.find('=') + 1));
    };
    if (std::ranges::none_of(variables, has_its_name)) all.emplace_back(variable);
  }
  return all;
}

/// The child's output goes to the files `out` and `err` in `folder`.
pid_t spawn_in_group(const Strings& command, const Path& start, const Strings& variables,
                     const Path& folder, pid_t group) {
  Spawner spawner;
  spawner.read_from(STDIN_FILENO, "/dev/null");
  spawner.write_to(STDOUT_FILENO, folder / "out");
  spawner.write_to(STDERR_FILENO, folder / "err");
  if (!start.empty()) spawner.start_in(start);
  spawner.join_group(group);
  pid_t child = 0;
  const int error =
      spawner.start(child, command.at(0), command, argument_pointers(variables).data());
  if (error == 0) return child;
  const std::string message = fmt::format("cannot run {}: {}", command[0], std::strerror(error));
  if (is_storage_error(error) || error == EAGAIN || error == ENOMEM || error == EMFILE)
    throw MachineFault(message);
  throw std::runtime_error(message);
}

/// Gives the wait status. The child is killed before any exception leaves.
int wait_for_child(pid_t child, const std::string& name, double limit_s) {
  // Linux before 5.3 has no descriptor for a process, and poll then only sleeps.
  const Descriptor handle(static_cast<int>(syscall(SYS_pidfd_open, child, 0)));
  int status = 0;
  try {
    for (const Stopwatch watch; waitpid(child, &status, WNOHANG) == 0;) {
      process_policy().waiting();
      if (watch.elapsed_s() > limit_s)
        throw ProcessTimeout(
            fmt::format("{} timed out after {:g} s, and was killed", name, limit_s));
      pollfd wanted{handle.get(), POLLIN, 0};
      poll(&wanted, 1, handle.get() < 0 ? 2 : 100);
    }
  } catch (...) {
    kill(child, SIGKILL);
    while (waitpid(child, nullptr, 0) < 0 && errno == EINTR) {
    }
    throw;
  }
  return status;
}

}  // namespace

ProcessPolicy& process_policy() {
  static ProcessPolicy policy;
  return policy;
}

bool is_crash_signal(int signal) {
  return std::ranges::count(std::array{SIGSEGV, SIGBUS, SIGILL, SIGFPE, SIGABRT, SIGTRAP, SIGSYS},
                            signal) > 0;
}

ProcessResult run_process(const Strings& command, const Path& start,
                          const ProcessOptions& options) {
  const TempFolder folder;
  const ProcessGuard guard(ProcessGuard::Group::fresh);
  const pid_t child = spawn_in_group(command, start, environment_with(options.variables),
                                     folder.path(), guard.pid());
  const int status = wait_for_child(child, Path(command[0]).filename(),
                                    options.limit_s.value_or(process_policy().limit_s));
  // A signal to a whole job may have ended the child, and is then no fault of the child's.
  process_policy().waiting();
  // What a program prints is cut short on a full disk, and few programs notice.
  if (!has_room(folder.path(), 1)) require_room_to_compile(folder.path());
  const int signal = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
  return {signal == 0 ? WEXITSTATUS(status) : 128 + signal, read_file(folder.path() / "out"),
          read_file(folder.path() / "err"), signal};
}

std::optional<Path> find_program(const std::string& name) {
  const bool is_path = name.find('/') != std::string::npos;
  for (const std::string& folder : is_path ? Strings{""} : split(environment("PATH"), ':')) {
    Path path = Path(folder) / name;
    std::error_code ignored;
    if (is_regular_file(path, ignored) && access(path.c_str(), X_OK) == 0) return path;
  }
  return std::nullopt;
}

}  // namespace twinkern
