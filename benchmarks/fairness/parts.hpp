#pragma once

#include "benchmarks/target.hpp"
#include "core/util/observer.hpp"
#include "core/workload/workload.hpp"

// Each part of benchmark_fairness adds its figures to the scorecard.
namespace twinkern {

constexpr int fairness_runs = 20;

class NotesOnly : public Observer {
 public:
  void working(const Progress& /*progress*/) override {}
  void finished(const Progress& /*progress*/) override {}
  void note(const std::string& message) override { std::cerr << message << '\n'; }
};

/// A Rerun is a `run` that is repeated, each time with its own workers and seed.
struct Rerun {
  std::string workload;
  std::map<std::string, std::string> options;
  /// The widest interval between the APIs may reach this far, where it is above 0.
  double most_reach = 0;
};

void score_reruns(const Rerun& rerun, const Catalogue& catalogue, Scorecard& card);
void score_gate(Scorecard& card);
void score_shared_memory(const Catalogue& catalogue, Scorecard& card);

}  // namespace twinkern
