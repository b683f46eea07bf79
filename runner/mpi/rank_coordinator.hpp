#pragma once

#include "backends/mpi/world.hpp"
#include "runner/worker/dispatch.hpp"

namespace twinkern {

/// Under mpirun only rank 0 runs the job, and the other ranks are workers with no parent. Rank 0's
/// worker has a RankCoordinator, which passes each request on to the ranks that it concerns and
/// merges their responses into one.
class RankCoordinator {
 public:
  using Respond = std::function<void(const protocol::Response&)>;

  /// Where an error ends all ranks, it is passed to `respond_before_exit` and the process exits.
  RankCoordinator(WorkerSession& session, int ranks, Respond respond_before_exit);
  RankCoordinator(const RankCoordinator&) = delete;
  RankCoordinator& operator=(const RankCoordinator&) = delete;
  ~RankCoordinator() = default;

  [[nodiscard]] RankPlace rank_place() const { return world_->rank_place(); }
  /// Returns the error of the lowest rank that has one, or else rank 0's reply.
  protocol::Response run_on_ranks(const protocol::Request& request);
  /// Tells the other ranks to exit, and ends MPI.
  void stop_ranks();

 private:
  [[nodiscard]] int ranks_for(const protocol::Request& request) const;
  void collect(protocol::Response response);

  WorkerSession& session_;
  std::unique_ptr<World> world_;
  Respond respond_before_exit_;
  int problem_ranks_ = 1;
  std::map<int, protocol::Response> responses_by_rank_;
};

/// Carries out rank 0's requests until rank 0 says to stop. Returns the exit status.
int serve_as_rank(const Catalogue& catalogue, int ranks);

}  // namespace twinkern
