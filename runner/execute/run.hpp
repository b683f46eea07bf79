#pragma once

#include <optional>
#include <vector>

#include "core/results/results.hpp"
#include "core/system/files.hpp"
#include "core/util/observer.hpp"
#include "core/workload/workload.hpp"
#include "runner/against/against_request.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

class ResultFolder;
class RunEnvironment;

/// A method may use these to run more than the job's cases.
struct JobResources {
  const Catalogue& catalogue;
  RunEnvironment& environment;
  const ResultFolder& folder;
  Observer& observer;
};

/// A Method is what `explain`, `profile` or `tune` does before and after an ordinary run.
class JobMethod {
 public:
  virtual ~JobMethod() = default;
  [[nodiscard]] virtual std::string name() const = 0;
  /// Takes the cases of the requests, and returns the cases to be run. The cases of a group must be
  /// adjacent.
  virtual std::vector<CaseSpec> choose_cases(std::vector<CaseSpec> specs,
                                             RunEnvironment& environment, Observer& observer) = 0;
  virtual void conclude(Results& results, const JobResources& resources) const = 0;
};

struct Job {
  std::vector<Request> requests;
  std::optional<StudyInfo> study{};
  Strings command{};
  Path output{};  ///< An empty path stands for a folder in the cache.
  bool resume = false;
  std::shared_ptr<JobMethod> method{};
  bool measures_ceilings = true;
  int ranks = 1;  ///< The launcher started this many ranks to run the job together.
  std::optional<AgainstRequest> against{};  ///< Only a job of one request has earlier kernels.
};

struct RunOutcome {
  Results results;
  Path folder;
  int signal = 0;  ///< The signal is 0 unless one interrupted the run.

  /// The status is 128 plus the signal after an interruption, 1 where a case failed or regressed, 2
  /// where none could run, 3 where a comparison is missing or a time withheld, and otherwise 0.
  [[nodiscard]] int exit_status() const;
};

/// Verifies and times every case, and saves each as it finishes. Throws InputError.
RunOutcome run_job(const Job& job, const Catalogue& catalogue, Observer& observer);

}  // namespace twinkern
