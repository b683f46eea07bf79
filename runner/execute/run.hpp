#pragma once

#include <optional>
#include <vector>

#include "core/results/results.hpp"
#include "core/system/files.hpp"
#include "core/util/observer.hpp"
#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

class RunEnvironment;

/// What `explain` and `tune` do before and after an ordinary run.
class Method {
 public:
  virtual ~Method() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  /// From the cases of the requests to those that are to be run, group by group.
  virtual std::vector<CaseSpec> choose_cases(std::vector<CaseSpec> specs,
                                             RunEnvironment& environment, Observer& observer) = 0;
  virtual void conclude(Results& results, const Path& folder) const = 0;
};

struct Job {
  std::vector<Request> requests;
  std::optional<StudyInfo> study{};
  Strings command{};
  Path output{};  ///< empty: a folder in the cache
  bool resume = false;
  std::shared_ptr<Method> method{};
  bool measures_ceilings = true;
  int ranks = 1;  ///< that were launched to run it together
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
