#pragma once

#include <optional>

#include "runner/execute/run.hpp"

namespace twinkern {

/// What mpirun or srun says of this process, which is known without MPI.
struct Launched {
  int rank = 0;
  int count = 1;
  bool has_launcher = false;
};
Launched launched();

/// For what only one process can do. Throws InputError where several were launched.
void require_one_rank(const std::string& command);

/// Where several ranks were launched and a workload splits, gives it all of them by default.
/// Rank 0 then goes on to run the job. Any other serves it here, and gets its exit status.
std::optional<int> share_job(Job& job, const Catalogue& catalogue, Observer& observer);

/// Every rank meets the same bad input. This holds the others back until the launcher has seen
/// rank 0 fail and ended them, and gives the message of one that is still there.
std::string after_rank_0(const std::string& message);

}  // namespace twinkern
