#include "runner/worker/worker_process.hpp"

#include <fmt/core.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <csignal>
#include <cstring>
#include <thread>

#include "core/system/host.hpp"
#include "core/system/process.hpp"
#include "core/system/spawner.hpp"
#include "core/system/temp_folders.hpp"
#include "runner/worker/interrupt.hpp"
#include "runner/worker/worker.hpp"

namespace twinkern {
namespace {

[[noreturn]] void throw_for_end(int status) {
  if (!WIFSIGNALED(status))
    throw WorkerFault(fmt::format("the worker ended with status {}", WEXITSTATUS(status)));
  if (!is_crash_signal(WTERMSIG(status))) throw WorkerKilled(WTERMSIG(status));
  throw WorkerFault(fmt::format("the worker crashed: {}", strsignal(WTERMSIG(status))));
}

}  // namespace

WorkerKilled::WorkerKilled(int number)
    : WorkerFault(fmt::format("the worker was killed, {}; --resume runs the case again",
                              number == SIGKILL
                                  ? "perhaps for want of memory"
                                  : fmt::format("by signal {} ({})", number, strsignal(number)))),
      signal(number) {}

WorkerProcess::WorkerProcess() : channel_(spawn()) {}

int WorkerProcess::spawn() {
  std::array<int, 2> ends{};
  if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) {
    throw std::system_error(errno, std::generic_category(), "cannot make a socket for the worker");
  }
  const Descriptor theirs(ends[1]);
  Spawner spawner;
  spawner.duplicate(theirs.get(), worker_descriptor);
  spawner.read_from(STDIN_FILENO, "/dev/null");
  // Whatever a kernel or a driver prints must stay out of the results.
  spawner.duplicate(STDERR_FILENO, STDOUT_FILENO);
  // The worker has its own process group, so that Ctrl-C misses it and is not taken for a crash.
  spawner.join_group(0);
  const int error = spawner.start(pid_, "/proc/self/exe", {"twinkern", worker_argument}, environ);
  if (error != 0) {
    close(ends[0]);
    throw std::system_error(error, std::generic_category(), "cannot start the worker");
  }
  return ends[0];
}

WorkerProcess::~WorkerProcess() {
  // The worker gets time to exit by itself, so that sanitizers and profilers write their reports.
  channel_.close();
  for (const Stopwatch watch; alive() && watch.elapsed_s() < 20;) {
    if (waitpid(pid_, nullptr, WNOHANG) != 0) pid_ = 0;
    std::this_thread::sleep_for(std::chrono::milliseconds(2));
  }
  kill();
}

int WorkerProcess::kill() {
  int status = 0;
  if (!alive()) return status;
  ::kill(-pid_, SIGKILL);
  while (waitpid(pid_, &status, 0) < 0 && errno == EINTR) {
  }
  pid_ = 0;
  remove_abandoned_temp_folders();
  return status;
}

std::string WorkerProcess::exchange(const std::string& line, double timeout_s,
                                    const std::function<void()>& waiting) {
  const Stopwatch watch;
  channel_.send(line);
  try {
    for (double left_s = timeout_s; left_s > 0; left_s = timeout_s - watch.elapsed_s()) {
      throw_if_interrupted();
      if (auto answer = channel_.receive(std::min(left_s, 0.2))) return std::move(*answer);
      if (channel_.ended()) {
        // A batch system signals every process of a job, and that is no fault of the case.
        throw_if_interrupted();
        throw_for_end(kill());
      }
      waiting();
    }
    throw WorkerTimeout(fmt::format("the worker gave no answer within {:g} s", timeout_s));
  } catch (...) {
    kill();
    throw;
  }
}

}  // namespace twinkern
