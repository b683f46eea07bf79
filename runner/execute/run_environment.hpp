#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/util/observer.hpp"
#include "core/workload/workload.hpp"
#include "runner/plan/device_choice.hpp"
#include "runner/plan/memory_partition.hpp"
#include "runner/worker/worker_client.hpp"

namespace twinkern {

/// This machine as a run uses it: the chosen devices, their room and their ceilings.
class RunEnvironment {
 public:
  RunEnvironment(const std::vector<Request>& requests, const Catalogue& catalogue,
                 Observer& observer, int ranks = 1);

  WorkerClient& worker() { return worker_; }
  [[nodiscard]] const DeviceChoice& choice() const { return choice_; }
  [[nodiscard]] const MemoryBudget& memory_budget() const { return memory_budget_; }
  /// Opens the device, unless its key has one already. Where that fails, it counts as absent.
  void add_device(const DeviceInfo& device);
  /// Throws InputError for an architecture, option or toolkit that no kernel could be made with.
  void try_all_compile_settings(const std::vector<CaseSpec>& specs);
  /// Gives the ceilings by `DeviceInfo::key`. This must precede any case.
  std::map<std::string, Ceilings> measure_ceilings();
  /// All but the ceilings.
  [[nodiscard]] Machine describe() const;

 private:
  void open_devices();

  Observer& observer_;
  WorkerClient worker_;
  DeviceChoice choice_;
  MemoryBudget memory_budget_;
};

/// Asks a worker, so that a broken driver cannot take this process down.
Inventory survey_machine();
/// MPI and SDL2, which no plain run loads.
void add_missing_extras(Inventory& inventory);
/// Runs the FMA ceilings on each device that has f64 and can be timed.
void measure_f64_ratios(Inventory& inventory);

}  // namespace twinkern
