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
Json open_own(Workbench& bench, const DeviceInfo& leaders, const Seat& seat) {
  Inventory gpus;
  if (leaders.kind == DeviceKind::gpu) {
    for (const std::string& api : api_names())
      std::ranges::move(inventory_of(api).devices, std::back_inserter(gpus.devices));
  }
  const RankDevice own = device_of_rank(gpus, leaders, seat);
  return bench.open(own.device) / own.sharers;
}

/// With the rank, and whether the answer ends all ranks.
Json answer_as_rank(Workbench& bench, World& world, const Json& request, bool is_split) {
  const std::string call = request.at("call");
  const Json& argument = request.at("argument");
  Json given = answer_from([&]() -> Json {
    if (call == "open" && is_split)
      return open_own(bench, decode<DeviceInfo>(argument), world.seat());
    if (call != "pose") return dispatch(bench, call, argument);
    const auto spec = decode<CaseSpec>(argument);
    if (world.seat().rank < spec.ranks) {
      bench.pose(spec, spec.ranks > 1 ? &world.first(spec.ranks) : nullptr);
    } else {
      bench.clear();
    }
    return {};
  });
  given["rank"] = world.seat().rank;
  given["ends_all"] =
      given.contains("error") && (given["kind"] == "fault" || (is_split && is_collective(call)));
  if (given.contains("error") && is_split && world.seat().rank > 0)
    given["error"] =
        fmt::format("rank {}: {}", world.seat().rank, given["error"].get<std::string>());
  return given;
}

}  // namespace

Leader::Leader(Workbench& bench, int ranks, std::function<void(const Json&)> last_word)
    : bench_(bench), world_(join_all(ranks)), last_word_(std::move(last_word)) {
  world_->waiting = [this] {
    if (const auto letter = world_->look()) take(Json::parse(*letter));
  };
}

int Leader::ranks_for(const Json& request) const {
  const std::string call = request.at("call");
  if (call == "open") return request.at("argument").at("api") == host_api ? 1 : world_->count();
  if (call == "pose") return world_->count();
  return call == "compile" || call == "load" || is_collective(call) ? posed_ranks_ : 1;
}

void Leader::take(Json answer) {
  if (answer.at("ends_all")) {
    last_word_(answer);
    dismiss();
    // This may be in the middle of a wait, whose buffers MPI must not find gone.
    std::_Exit(0);
  }
  const int rank = answer.at("rank");
  answers_[rank] = std::move(answer);
}

Json Leader::ask_all(const Json& request) {
  const std::string call = request.at("call");
  if (call == "pose") posed_ranks_ = request.at("argument").at("ranks");
  const int ranks = ranks_for(request);
  answers_.clear();
  // The others then find the compiler's output in the cache, where they share it.
  if (call == "compile") take(answer_as_rank(bench_, *world_, request, ranks > 1));
  const std::string letter = dump_json(request);
  for (int rank = 1; rank < ranks; ++rank) world_->post(rank, letter);
  if (call != "compile") take(answer_as_rank(bench_, *world_, request, ranks > 1));
  while (std::ssize(answers_) < ranks) take(Json::parse(world_->await()));

  Json merged = answers_.at(0);
  for (const auto& [rank, each] : answers_) {
    if (each.contains("error")) return each;
    if (call == "open") merged["value"] = std::min(merged["value"], each["value"]);
  }
  return merged;
}

void Leader::dismiss() {
  for (int rank = 1; rank < world_->count(); ++rank) world_->post(rank, dismissal);
  world_->leave();
}

int follow_leader(const Catalogue& catalogue, int ranks) {
  const std::unique_ptr<World> world = join_all(ranks);
  Workbench bench(catalogue);
  // No request comes before the last is answered, so a letter is a dismissal. The exit status is
  // rank 0's to give: a launcher that saw another would end it before it had reported.
  world->waiting = [&] {
    if (!world->look()) return;
    world->leave();
    std::_Exit(0);
  };
  for (std::string letter = world->await(); letter != dismissal; letter = world->await())
    world->post(0, dump_json(answer_as_rank(bench, *world, Json::parse(letter), true)));
  world->leave();
  return 0;
}

}  // namespace twinkern
