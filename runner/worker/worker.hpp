#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

/// The first argument of a process that is a worker.
constexpr const char* worker_argument = "--internal-worker";
/// The worker's end of the socket.
constexpr int worker_descriptor = 3;

/// Answers the parent until it closes the socket. Gives the exit status.
int serve_as_worker(const Catalogue& catalogue);

}  // namespace twinkern
