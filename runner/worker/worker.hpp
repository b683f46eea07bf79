#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

/// A process is a worker if this is its first argument.
constexpr const char* worker_argument = "--internal-worker";
/// The worker finds its end of the socket under this file descriptor.
constexpr int worker_descriptor = 3;

/// Answers the parent's requests until the parent closes the socket. Returns the exit status.
int serve_as_worker(const Catalogue& catalogue);

}  // namespace twinkern
