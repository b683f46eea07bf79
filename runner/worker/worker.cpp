#include "runner/worker/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <limits>

#include "core/system/process.hpp"
#include "core/system/process_guard.hpp"
#include "runner/mpi/rank_coordinator.hpp"
#include "runner/worker/channel.hpp"

namespace twinkern {

int serve_as_worker(const Catalogue& catalogue) {
  // A kernel that never ends must not outlive a parent that was killed.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // Compilers started from here must not hold the socket open.
  if (fcntl(worker_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    throw InputError(std::string(worker_argument) + " is for twinkern's own use");
  }
  // A driver starts programs of its own, which are in this process's group.
  std::optional<ProcessGuard> guard;
  if (getpgrp() == getpid()) guard.emplace(ProcessGuard::Group::own);
  const double tool_limit_s = process_policy().limit_s;
  Channel channel(worker_descriptor);
  WorkerSession session(catalogue);
  const auto send = [&](const Json& answer) { channel.send(dump_json(answer)); };
  std::optional<RankCoordinator> leader;
  const auto answer_alone = [&](const std::string& call, const Json& argument) -> Json {
    if (call != "lead") return dispatch(session, call, argument);
    return leader.emplace(session, argument, send).rank_place().ranks_on_node;
  };
  while (!channel.ended()) {
    const auto line = channel.receive(3600);
    if (!line) continue;
    const Json request = Json::parse(*line);
    // The parent holds the steps of a case to that case's own timeout, which may be the longer one.
    const bool is_of_no_case =
        contains({"inventory", "ptx", "try_recipe"}, request.at("call").get<std::string>());
    process_policy().limit_s =
        is_of_no_case ? tool_limit_s : std::numeric_limits<double>::infinity();
    send(leader ? leader->ask_all(request) : answer_from([&] {
      return answer_alone(request.at("call"), request.at("argument"));
    }));
  }
  if (leader) leader->dismiss();
  return 0;
}

}  // namespace twinkern
