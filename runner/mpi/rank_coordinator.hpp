#pragma once

#include "backends/mpi/world.hpp"
#include "runner/worker/dispatch.hpp"

// Under mpirun, rank 0 runs the job. Its worker leads: it passes each request for a split case on
// to the other ranks, which are workers with no parent, and gives one answer for all.

namespace twinkern {

class RankCoordinator {
 public:
  /// `last_word` is given the answer to a request that has ended all ranks; the process then ends.
  RankCoordinator(WorkerSession& session, int ranks, std::function<void(const Json&)> last_word);
  RankCoordinator(const RankCoordinator&) = delete;
  RankCoordinator& operator=(const RankCoordinator&) = delete;
  ~RankCoordinator() = default;

  [[nodiscard]] RankPlace rank_place() const { return world_->rank_place(); }
  Json ask_all(const Json& request);
  void dismiss();

 private:
  [[nodiscard]] int ranks_for(const Json& request) const;
  void take(Json answer);

  WorkerSession& session_;
  std::unique_ptr<World> world_;
  std::function<void(const Json&)> last_word_;
  int problem_ranks_ = 1;
  std::map<int, Json> answers_;  ///< to the present request, by rank
};

/// Does as rank 0 says, until it is dismissed. Gives the exit status.
int serve_as_rank(const Catalogue& catalogue, int ranks);

}  // namespace twinkern
