#include "runner/mpi/launcher.hpp"

#include <fmt/core.h>

#include <charconv>
#include <thread>

#include "runner/mpi/rank_coordinator.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/cases.hpp"

namespace twinkern {
namespace {

/// Returns -1 where the environment variable holds no number.
int number_in(const char* variable) {
  const std::string text = environment(variable);
  int number = -1;
  std::from_chars(text.data(), text.data() + text.size(), number);
  return number;
}

}  // namespace

Launched launched() {
  // These variables are set by Open MPI's mpirun, by srun --mpi=pmix, and by PMI launchers.
  for (const auto& [rank, count] : {std::pair{"OMPI_COMM_WORLD_RANK", "OMPI_COMM_WORLD_SIZE"},
                                    {"PMIX_RANK", "SLURM_STEP_NUM_TASKS"},
                                    {"PMI_RANK", "PMI_SIZE"}}) {
    const Launched found{number_in(rank), number_in(count), true};
    if (found.rank >= 0 && found.rank < found.count) return found;
  }
  return {};
}

void require_one_rank(const std::string& command) {
  if (launched().count > 1)
    throw InputError(command +
                     " runs on one rank; only `run` and `study` distribute a grid over several");
}

std::optional<int> share_job(Job& job, const Catalogue& catalogue, Observer& observer) {
  const Launched own = launched();
  if (own.count == 1) return std::nullopt;
  validate_requests(job.requests, catalogue);
  for (Request& request : job.requests) {
    const Axes axes = read_axes(request, catalogue);
    if (!axes.workload.can_be_distributed) continue;
    if (job.method) require_one_rank(job.method->name());
    job.ranks = own.count;
    if (!contains(axes.given_parameters, "ranks"))
      request.settings.try_emplace("set", Setting{{}, "--set"})
          .first->second.values.push_back(fmt::format("ranks={}", own.count));
  }
  if (job.ranks > 1 && own.rank > 0) return serve_as_rank(catalogue, own.count);
  if (job.ranks == 1 && own.rank == 0) {
    observer.note(fmt::format(
        "{} is not distributed over ranks: each of the {} runs it by itself, and those that "
        "share a device "
        "spoil each other's times",
        job.requests.at(0).workload, own.count));
  }
  return std::nullopt;
}

std::string after_rank_0(const std::string& message) {
  const int rank = launched().rank;
  if (rank == 0) return message;
  std::this_thread::sleep_for(std::chrono::seconds(10));
  return fmt::format("rank {}: {}", rank, message);
}

}  // namespace twinkern
