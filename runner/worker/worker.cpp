#include "runner/worker/worker.hpp"

#include <fcntl.h>
#include <sys/prctl.h>

#include <csignal>
#include <limits>
#include <utility>

#include "backends/driver_cache.hpp"
#include "backends/registry.hpp"
#include "core/system/process.hpp"
#include "core/system/process_guard.hpp"
#include "runner/mpi/rank_coordinator.hpp"
#include "runner/worker/channel.hpp"

namespace twinkern {

int serve_as_worker(const Catalogue& catalogue) {
  // A kernel that never ends must not outlive a parent that was killed.
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  // A compiler that the worker starts must not inherit the socket and hold it open.
  if (fcntl(worker_descriptor, F_SETFD, FD_CLOEXEC) != 0) {
    throw InputError(std::string(worker_argument) + " is for twinkern's own use");
  }
  // A driver may start programs in this process's group, and they must end with the worker.
  std::optional<ProcessGuard> guard;
  if (getpgrp() == getpid()) guard.emplace(ProcessGuard::Group::own);
  use_own_driver_cache();
  const double tool_limit_s = process_policy().limit_s;
  Channel channel(worker_descriptor);
  WorkerSession session(catalogue);
  const auto respond = [&](const protocol::Response& response) { channel.send(to_line(response)); };
  std::optional<RankCoordinator> coordinator;
  bool is_first = true;
  const auto run_alone = [&](const protocol::Request& request) -> Json {
    const auto* start = std::get_if<protocol::StartRanks>(&request);
    // Only ranks copy in a second queue while kernels run, and they start before any driver does.
    if (std::exchange(is_first, false) && start == nullptr) prefer_single_queue_contexts();
    if (start == nullptr) return dispatch(session, request);
    return coordinator.emplace(session, start->ranks, respond).rank_place().ranks_on_node;
  };
  while (!channel.ended()) {
    const auto line = channel.receive(3600);
    if (!line) continue;
    const protocol::Request request = protocol::parse_request(*line);
    // A case's tools have no limit here, because the case's own timeout may be the longer one.
    process_policy().limit_s = deadline_of(request) == protocol::Deadline::set_up_with_tools
                                   ? tool_limit_s
                                   : std::numeric_limits<double>::infinity();
    respond(coordinator ? coordinator->run_on_ranks(request)
                        : respond_with([&] { return run_alone(request); }));
  }
  if (coordinator) coordinator->stop_ranks();
  return 0;
}

}  // namespace twinkern
