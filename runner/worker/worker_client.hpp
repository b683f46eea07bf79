#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "core/device/inventory.hpp"
#include "core/timing/sampler.hpp"
#include "runner/compile/compiled_case.hpp"
#include "runner/compile/ptx_order.hpp"
#include "runner/worker/worker_process.hpp"

namespace twinkern {

/// A WorkerSession in a worker process, as the run sees it. Its calls throw what the worker's
/// threw, or WorkerFault; the next call then starts a new worker, which holds no problem and no
/// case.
class WorkerClient {
 public:
  /// Called a few times a second during a long call.
  std::function<void()> waiting = [] {};

  /// Makes the worker the leader of so many ranks, and gives the number on this node. MPI starts
  /// only once, so all calls after the loss of that worker throw Unsupported.
  int lead(int ranks);
  Inventory inventory();
  /// Opens the device unless this worker has. Gives the memory that was free then.
  std::uint64_t open(const DeviceInfo& device);
  Ceilings ceilings(const DeviceInfo& device);
  std::optional<std::uint64_t> clock_mhz(const DeviceInfo& device);
  Code ptx(const PtxOrder& order);
  void try_compile_settings(const CaseSpec& spec);
  void set_problem(const CaseSpec& spec);
  bool next_placement();

  // The time that these take counts toward the case's timeout, from its `compile` on.
  CompiledCase compile(const CaseSpec& spec);
  KernelUses load(const CaseSpec& spec);
  /// The next `set_problem` starts anew, with no outputs of earlier cases.
  void forget_problem();
  /// Finds a kernel that hangs within its own timeout, before the comparisons get a longer one.
  void run_once(const CaseSpec& spec);
  void record_outputs(const CaseSpec& spec);
  bool consumes_input(const CaseSpec& spec);
  std::map<std::string, std::string> save_outputs(const CaseSpec& spec);
  std::optional<Verification> verify(const CaseSpec& spec);
  Params observe(const CaseSpec& spec);
  Execution count(const CaseSpec& spec);
  std::vector<OperationTime> time_operations(const CaseSpec& spec);
  std::optional<Breakdown> break_down(const CaseSpec& spec);
  void reset(const CaseSpec& spec);
  std::size_t warm_up(const CaseSpec& spec);
  Sample sample(const CaseSpec& spec, Timer timer, std::size_t iterations);
  [[nodiscard]] double spent_s(const CaseSpec& spec) const { return spent_s_.at(spec.id); }
  void forget_time(const CaseSpec& spec) { spent_s_[spec.id] = 0; }

 private:
  template <class Result, class Argument>
  Result call(const char* name, const Argument& argument, double timeout_s);
  template <class Result, class Argument>
  Result call_for(const CaseSpec& spec, const char* name, const Argument& argument);
  WorkerProcess& worker();
  template <class Result>
  Result call_comparing(const CaseSpec& spec, const char* name);

  std::unique_ptr<WorkerProcess> worker_;
  bool leads_ = false;
  std::map<std::string, std::uint64_t> free_bytes_;  ///< This holds the open devices, by key.
  std::map<std::string, double> spent_s_;
  double longest_run_s_ = 0;  ///< of the posed problem's cases
};

}  // namespace twinkern
