#pragma once

#include <optional>

#include "runner/execute/run.hpp"

namespace twinkern {

/// mpirun and srun describe this process in its environment, so this is known without starting MPI.
struct Launched {
  int rank = 0;
  int count = 1;
  bool has_launcher = false;
};
Launched launched();

/// Throws InputError, which names the command, where several ranks were launched.
void require_one_rank(const std::string& command);

/// Where several ranks were launched, makes each workload that can be distributed use all of them
/// by default. Returns nothing to a process that should go on to run the job. Any other rank serves
/// rank 0 inside this call, and gets its exit status.
std::optional<int> share_job(Job& job, const Catalogue& catalogue, Observer& observer);

/// Every rank meets the same bad input, which should be reported once. This delays every rank but
/// 0, so that the launcher sees rank 0 fail and kills them. A rank that survives gets the message
/// with its number in front.
std::string after_rank_0(const std::string& message);

}  // namespace twinkern
