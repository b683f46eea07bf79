#pragma once

#include "runner/execute/run.hpp"

namespace twinkern {

struct ExplainOptions {
  bool is_split_only = false;  ///< There are then no profiles and no experiments.
  std::optional<double> experiment_time_s{};
  Path patch{};  ///< No patch is written where the path is empty.
};

/// The job explains the gap between the first contender and each other one. Where the APIs of two
/// contenders differ, it runs the PTX of each under both runtimes. Throws InputError.
Job explain_job(const Request& request, const Catalogue& catalogue, const ExplainOptions& options);

}  // namespace twinkern
