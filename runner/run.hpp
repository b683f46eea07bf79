#pragma once

#include <optional>
#include <vector>

#include "core/files.hpp"
#include "core/observer.hpp"
#include "core/results.hpp"
#include "core/workload.hpp"
#include "runner/request.hpp"

namespace twinkern {

struct Job {
  std::vector<Request> requests;
  std::optional<StudyInfo> study{};
  Strings command{};
  Path output{};  ///< empty: a folder in the cache
  bool resume = false;
};

struct RunOutcome {
  Results results;
  Path folder;
  int signal = 0;  ///< that interrupted the run, if any did

  /// 0; 1 where a case failed; 2 where none could run; 128 plus the signal.
  [[nodiscard]] int exit_status() const;
};

/// Verifies and times every case, saving each as it finishes. Throws InputError.
RunOutcome run_job(const Job& job, const Catalogue& catalogue, Observer& observer);

}  // namespace twinkern
