#include "core/process_guard.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "core/errors.hpp"
#include "core/process.hpp"
#include "core/temp_folders.hpp"

namespace twinkern {
namespace {

// A batch system signals every process of a job, and the guard must outlast that.
constexpr const char* guard_script = R"(trap '' HUP INT QUIT TERM; read -r _; kill -TERM 0
for prefix; do command -p rm -rf -- "$prefix"??????; done; kill -KILL 0)";

[[noreturn]] void fail_to_guard(int error) {
  throw MachineFault(fmt::format("cannot start /bin/sh: {}", std::strerror(error)));
}

}  // namespace

ProcessGuard::ProcessGuard(Group group) : group_(group) {
  Strings command{"/bin/sh", "-c", guard_script, "twinkern-guard"};
  for (std::string& prefix : own_temp_prefixes()) command.push_back(std::move(prefix));
  std::array<int, 2> ends{};
  if (pipe2(ends.data(), O_CLOEXEC) != 0) fail_to_guard(errno);
  const Descriptor theirs(ends[0]);
  pipe_.reset(ends[1]);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, theirs.get(), STDIN_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, "/dev/null", O_WRONLY, 0);
  posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  if (group == Group::fresh) posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP);
  // With no variables, no preloaded tool takes the shell for part of the program.
  std::array<char*, 1> no_variables{};
  const int error = posix_spawn(&pid_, command[0].c_str(), &actions, &attributes,
                                argument_pointers(command).data(), no_variables.data());
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&actions);
  if (error != 0) fail_to_guard(error);
}

ProcessGuard::~ProcessGuard() {
  kill(group_ == Group::fresh ? -pid_ : pid_, SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace twinkern
