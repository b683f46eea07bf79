#pragma once

#include <sys/types.h>

#include <functional>
#include <optional>
#include <stdexcept>
#include <string>

#include "runner/worker/channel.hpp"

namespace twinkern {

/// The worker crashed, ran out of time, or met an error that may have ruined its context.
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

/// This executable, started again as a worker.
class WorkerProcess {
 public:
  WorkerProcess();
  WorkerProcess(const WorkerProcess&) = delete;
  WorkerProcess& operator=(const WorkerProcess&) = delete;
  ~WorkerProcess();

  /// Calls `waiting` a few times a second. Throws WorkerFault or Interrupted, once it has ended
  /// the worker.
  std::string ask(const std::string& line, double timeout_s, const std::function<void()>& waiting);
  /// Ends the worker and all that it started. Gives its wait status.
  int kill();
  [[nodiscard]] bool alive() const { return pid_ > 0; }

 private:
  int spawn();

  pid_t pid_ = 0;
  Channel channel_;
};

}  // namespace twinkern
