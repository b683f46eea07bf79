#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "runner/worker/channel.hpp"

namespace twinkern {

/// A WorkerFault means that the worker crashed, ran out of time, or met an error that may have
/// ruined its context.
struct WorkerFault : std::runtime_error {
  using std::runtime_error::runtime_error;
};

struct WorkerTimeout : WorkerFault {
  using WorkerFault::WorkerFault;
};

/// A signal from outside ended the worker, so the fault is not the case's.
struct WorkerKilled : WorkerFault {
  explicit WorkerKilled(int number);
  int signal;
};

/// A WorkerProcess is this executable, started again as a worker.
class WorkerProcess {
 public:
  WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// Sends a line and returns the worker's answer, calling `waiting` a few times a second. Before
  /// it throws WorkerFault or Interrupted, it kills the worker.
  std::string exchange(const std::string& line, double timeout_s,
                       const std::function<void()>& waiting);
  /// Kills the worker and every process that it started, and returns its wait status.
  int kill();
  [[nodiscard]] bool alive() const { return pid_ > 0; }

 private:
  int spawn();

  pid_t pid_ = 0;
  Channel channel_;
};

}  // namespace twinkern
