#include "runner/mpi/rank_coordinator.hpp"

#include <fmt/core.h>

#include <cstdlib>

#include "backends/registry.hpp"
#include "runner/plan/device_choice.hpp"
#include "runner/worker/protocol.hpp"

namespace twinkern {

namespace {

constexpr const char* dismissal = "dismissed";

/// In these the ranks wait for each other, so one that fails would leave the rest waiting.
bool is_collective(const std::string& call) {
  return contains({"reset", "verify", "warm_up", "sample", "break_down"}, call);
}

std::unique_ptr<World> join_all(int ranks) {
  std::unique_ptr<World> world = join_world();
  if (world->count() == ranks) return world;
  throw InputError(
      fmt::format("{} ranks were launched, and MPI sees {}; use the launcher of the MPI that "
                  "twinkern was built with",
                  ranks, world->count()));
}

/// Gives this rank's share of the device's free memory.
Json open_own(WorkerSession& session, const DeviceInfo& leaders, const RankPlace& rank_place) {
  Inventory gpus;
  if (leaders.kind == DeviceKind::gpu) {
    for (const std::string& api : api_names())
      std::ranges::move(inventory_of(api).devices, std::back_inserter(gpus.devices));
  }
  const RankDevice own = device_of_rank(gpus, leaders, rank_place);
  return session.open(own.device) / own.sharers;
}

/// With the rank, and whether the answer ends all ranks.
Json answer_as_rank(WorkerSession& session, World& world, const Json& request,
                    bool is_distributed) {
  const std::string call = request.at("call");
  const Json& argument = request.at("argument");
  Json given = answer_from([&]() -> Json {
    if (call == "open" && is_distributed)
      return open_own(session, decode<DeviceInfo>(argument), world.rank_place());
    if (call != "pose") return dispatch(session, call, argument);
    const auto spec = decode<CaseSpec>(argument);
    if (world.rank_place().rank < spec.ranks) {
      session.set_problem(spec, spec.ranks > 1 ? &world.first(spec.ranks) : nullptr);
    } else {
      session.clear();
    }
    return {};
  });
  given["rank"] = world.rank_place().rank;
  given["ends_all"] = given.contains("error") &&
                      (given["kind"] == "fault" || (is_distributed && is_collective(call)));
  if (given.contains("error") && is_distributed && world.rank_place().rank > 0)
    given["error"] =
        fmt::format("rank {}: {}", world.rank_place().rank, given["error"].get<std::string>());
  return given;
}

}  // namespace

RankCoordinator::RankCoordinator(WorkerSession& session, int ranks,
                                 std::function<void(const Json&)> last_word)
    : session_(session), world_(join_all(ranks)), last_word_(std::move(last_word)) {
  world_->waiting = [this] {
    if (const auto text_message = world_->try_receive()) take(Json::parse(*text_message));
  };
}

int RankCoordinator::ranks_for(const Json& request) const {
  const std::string call = request.at("call");
  if (call == "open") return request.at("argument").at("api") == host_api ? 1 : world_->count();
  if (call == "pose") return world_->count();
  return call == "compile" || call == "load" || is_collective(call) ? problem_ranks_ : 1;
}

void RankCoordinator::take(Json answer) {
  if (answer.at("ends_all")) {
    last_word_(answer);
    dismiss();
    // This may be in the middle of a wait, whose buffers MPI must not find gone.
    std::_Exit(0);
  }
  const int rank = answer.at("rank");
  answers_[rank] = std::move(answer);
}

Json RankCoordinator::ask_all(const Json& request) {
  const std::string call = request.at("call");
  if (call == "pose") problem_ranks_ = request.at("argument").at("ranks");
  const int ranks = ranks_for(request);
  answers_.clear();
  // The others then find the compiler's output in the cache, where they share it.
  if (call == "compile") take(answer_as_rank(session_, *world_, request, ranks > 1));
  const std::string text_message = dump_json(request);
  for (int rank = 1; rank < ranks; ++rank) world_->send(rank, text_message);
  if (call != "compile") take(answer_as_rank(session_, *world_, request, ranks > 1));
  while (std::ssize(answers_) < ranks) take(Json::parse(world_->receive()));

  Json merged = answers_.at(0);
  for (const auto& [rank, each] : answers_) {
    if (each.contains("error")) return each;
    if (call == "open") merged["value"] = std::min(merged["value"], each["value"]);
  }
  return merged;
}

void RankCoordinator::dismiss() {
  for (int rank = 1; rank < world_->count(); ++rank) world_->send(rank, dismissal);
  world_->finalize();
}

int serve_as_rank(const Catalogue& catalogue, int ranks) {
  const std::unique_ptr<World> world = join_all(ranks);
  WorkerSession session(catalogue);
  // No request comes before the last is answered, so a letter is a dismissal. The exit status is
  // rank 0's to give: a launcher that saw another would end it before it had reported.
  world->waiting = [&] {
    if (!world->try_receive()) return;
    world->finalize();
    std::_Exit(0);
  };
  for (std::string text_message = world->receive(); text_message != dismissal;
       text_message = world->receive())
    world->send(0, dump_json(answer_as_rank(session, *world, Json::parse(text_message), true)));
  world->finalize();
  return 0;
}

}  // namespace twinkern
