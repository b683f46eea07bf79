#include "core/system/process_guard.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>

#include "core/system/spawner.hpp"
#include "core/system/temp_folders.hpp"
#include "core/util/errors.hpp"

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
  Spawner spawner;
  spawner.duplicate(theirs.get(), STDIN_FILENO);
  spawner.write_to(STDOUT_FILENO, "/dev/null");
  spawner.duplicate(STDOUT_FILENO, STDERR_FILENO);
  if (group == Group::fresh) spawner.join_group(0);
  // With no variables, no preloaded tool takes the shell for part of the program.
  const int error = spawner.start(pid_, command[0], command, argument_pointers({}).data());
  if (error != 0) fail_to_guard(error);
}

ProcessGuard::~ProcessGuard() {
  kill(group_ == Group::fresh ? -pid_ : pid_, SIGKILL);
  while (waitpid(pid_, nullptr, 0) < 0 && errno == EINTR) {
  }
}

}  // namespace twinkern
