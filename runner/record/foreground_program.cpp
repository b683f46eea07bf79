#include "runner/record/foreground_program.hpp"

#include <spawn.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include <cstring>

#include "core/system/files.hpp"
#include "core/system/spawner.hpp"
#include "core/util/errors.hpp"

namespace twinkern {
namespace {

std::string why_not_started(const std::string& program, int error) {
  std::error_code ignored;
  const bool is_here = std::filesystem::is_regular_file(program, ignored);
  if (error != ENOENT) return std::strerror(error);
  if (program.find('/') == std::string::npos)
    return is_here ? "it is not on PATH; write ./" + program : "it is not on PATH";
  return is_here ? "its interpreter is missing" : std::strerror(error);
}

}  // namespace

ForegroundProgram::ForegroundProgram() {
  sigemptyset(&held_);
  for (const int signal : {SIGINT, SIGQUIT, SIGTERM, SIGHUP, SIGUSR1, SIGUSR2, SIGCHLD})
    sigaddset(&held_, signal);
  // Where SIGCHLD is ignored, the program's status would be lost.
  std::signal(SIGCHLD, SIG_DFL);
  pthread_sigmask(SIG_BLOCK, &held_, &earlier_mask_);
}

ForegroundProgram::~ForegroundProgram() {
  // A signal that is still pending was meant for the program, which has ended.
  const timespec at_once{};
  while (sigtimedwait(&held_, nullptr, &at_once) > 0) continue;
  pthread_sigmask(SIG_SETMASK, &earlier_mask_, nullptr);
}

pid_t ForegroundProgram::start(const Strings& command, const Strings& variables) const {
  // twinkern ignores SIGXFSZ, and the program must not inherit that.
  sigset_t defaults;
  sigemptyset(&defaults);
  sigaddset(&defaults, SIGXFSZ);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  posix_spawnattr_setsigdefault(&attributes, &defaults);
  posix_spawnattr_setsigmask(&attributes, &earlier_mask_);
  posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK);
  pid_t pid = 0;
  const int error =
      posix_spawnp(&pid, command.at(0).c_str(), nullptr, &attributes,
                   argument_pointers(command).data(), argument_pointers(variables).data());
  posix_spawnattr_destroy(&attributes);
  if (error != 0)
    throw InputError("cannot start '" + command[0] + "': " + why_not_started(command[0], error));
  return pid;
}

record::End ForegroundProgram::run(const Strings& command, const Strings& variables) {
  const pid_t pid = start(command, variables);
  int status = 0;
  while (waitpid(pid, &status, WNOHANG) == 0) {
    // Another thread may take the SIGCHLD, so the wait has an end.
    const timespec patience{.tv_sec = 1, .tv_nsec = 0};
    siginfo_t info{};
    const int signal = sigtimedwait(&held_, &info, &patience);
    // The terminal sends its keys' signals to the whole group, so the program has them already.
    const bool is_key = info.si_code == SI_KERNEL && signal != SIGHUP;
    if (signal > 0 && signal != SIGCHLD && !is_key && info.si_pid != pid) kill(pid, signal);
  }
  if (WIFSIGNALED(status)) return {.signal = static_cast<std::uint64_t>(WTERMSIG(status))};
  return {.status = static_cast<std::uint64_t>(WEXITSTATUS(status))};
}

int end_as(const record::End& end) {
  const int signal = static_cast<int>(end.signal);
  if (signal == 0) return static_cast<int>(end.status);
  // A core file of twinkern's would replace the program's.
  prctl(PR_SET_DUMPABLE, 0);
  std::signal(signal, SIG_DFL);
  std::raise(signal);
  return 128 + signal;
}

}  // namespace twinkern
