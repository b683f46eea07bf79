#include "runner/mpi/rank_coordinator.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "backends/registry.hpp"
#include "runner/plan/device_choice.hpp"

namespace twinkern {

namespace {

constexpr const char* stop_message = "stop";

std::unique_ptr<World> join_all(int ranks) {
  std::unique_ptr<World> world = join_world();
  if (world->count() == ranks) return world;
  throw InputError(
      fmt::format("{} ranks were launched, and MPI sees {}; use the launcher of the MPI that "
                  "twinkern was built with",
                  ranks, world->count()));
}

/// Opens this rank's counterpart of rank 0's device, and returns the rank's share of its free
/// bytes.
std::uint64_t open_device_of_rank(WorkerSession& session, const DeviceInfo& device_of_rank_0,
                                  const RankPlace& rank_place) {
  Inventory gpus;
  if (device_of_rank_0.kind == DeviceKind::gpu) {
    for (const std::string& api : api_names())
      std::ranges::move(inventory_of(api).devices, std::back_inserter(gpus.devices));
  }
  const RankDevice own = device_of_rank(gpus, device_of_rank_0, rank_place);
  return session.open(own.device) / own.sharers;
}

Json dispatch_on_rank(WorkerSession& session, World& world, const protocol::Request& request,
                      bool is_distributed) {
  if (const auto* open = std::get_if<protocol::OpenDevice>(&request); open && is_distributed)
    return open_device_of_rank(session, open->device, world.rank_place());
  const auto* problem = std::get_if<protocol::SetProblem>(&request);
  if (problem == nullptr) return dispatch(session, request);
  const CaseSpec& spec = problem->spec;
  if (world.rank_place().rank >= spec.ranks) return dispatch(session, protocol::ForgetProblem{});
  session.set_problem(spec, spec.ranks > 1 ? &world.first(spec.ranks) : nullptr);
  return {};
}

protocol::Response respond_as_rank(WorkerSession& session, World& world,
                                   const protocol::Request& request, bool is_distributed) {
  protocol::Response response =
      respond_with([&] { return dispatch_on_rank(session, world, request, is_distributed); });
  response.rank = world.rank_place().rank;
  if (!response.error) return response;
  response.ends_all_ranks = response.error->kind == protocol::ErrorKind::fault ||
                            (is_distributed && spread_of(request) == protocol::Spread::collective);
  if (response.rank > 0)
    response.error->message = fmt::format("rank {}: {}", response.rank, response.error->message);
  return response;
}

}  // namespace

RankCoordinator::RankCoordinator(WorkerSession& session, int ranks, Respond respond_before_exit)
    : session_(session),
      world_(join_all(ranks)),
      respond_before_exit_(std::move(respond_before_exit)) {
  world_->waiting = [this] {
    if (const auto line = world_->try_receive()) collect(protocol::parse_response(*line));
  };
}

int RankCoordinator::ranks_for(const protocol::Request& request) const {
  // The host's baselines run on rank 0 alone.
  const auto* open = std::get_if<protocol::OpenDevice>(&request);
  if (open != nullptr && open->device.api == host_api) return 1;
  const protocol::Spread spread = spread_of(request);
  if (spread == protocol::Spread::rank_0) return 1;
  return spread == protocol::Spread::all_ranks ? world_->count() : problem_ranks_;
}

void RankCoordinator::collect(protocol::Response response) {
  if (response.ends_all_ranks) {
    respond_before_exit_(response);
    stop_ranks();
    // No destructor may run: this can be inside a wait, whose buffers MPI still refers to.
    std::_Exit(0);
  }
  const int rank = response.rank;
  responses_by_rank_[rank] = std::move(response);
}

protocol::Response RankCoordinator::run_on_ranks(const protocol::Request& request) {
  if (const auto* problem = std::get_if<protocol::SetProblem>(&request))
    problem_ranks_ = problem->spec.ranks;
  const int ranks = ranks_for(request);
  const bool is_rank_0_first = spread_of(request) == protocol::Spread::problem_ranks_after_0;
  responses_by_rank_.clear();
  if (is_rank_0_first) collect(respond_as_rank(session_, *world_, request, ranks > 1));
  const std::string line = to_line(request);
  for (int rank = 1; rank < ranks; ++rank) world_->send(rank, line);
  if (!is_rank_0_first) collect(respond_as_rank(session_, *world_, request, ranks > 1));
  while (std::ssize(responses_by_rank_) < ranks)
    collect(protocol::parse_response(world_->receive()));

  protocol::Response merged = responses_by_rank_.at(0);
  for (const auto& [rank, each] : responses_by_rank_) {
    if (each.error) return each;
    if (std::holds_alternative<protocol::OpenDevice>(request))
      merged.reply = std::min(merged.reply, each.reply);
  }
  return merged;
}

void RankCoordinator::stop_ranks() {
  for (int rank = 1; rank < world_->count(); ++rank) world_->send(rank, stop_message);
  world_->finalize();
}

int serve_as_rank(const Catalogue& catalogue, int ranks) {
  const std::unique_ptr<World> world = join_all(ranks);
  WorkerSession session(catalogue);
  // No request is sent before the last one is answered, so a message that arrives during a request
  // is the stop message. The status is 0 because a launcher that saw a failure would kill rank 0
  // before it had reported.
  world->waiting = [&] {
    if (!world->try_receive()) return;
    world->finalize();
    std::_Exit(0);
  };
  for (std::string line = world->receive(); line != stop_message; line = world->receive())
    world->send(0, to_line(respond_as_rank(session, *world, protocol::parse_request(line), true)));
  world->finalize();
  return 0;
}

}  // namespace twinkern
