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

/// A RunEnvironment holds a run's worker and its chosen devices, with their memory budget.
class RunEnvironment {
 public:
  RunEnvironment(const std::vector<Request>& requests, const Catalogue& catalogue,
                 Observer& observer, int ranks = 1);

  WorkerClient& worker() { return worker_; }
  [[nodiscard]] const DeviceChoice& choice() const { return choice_; }
  [[nodiscard]] const MemoryBudget& memory_budget() const { return memory_budget_; }
  /// Opens the device, unless its key already has one. A device that cannot be opened counts as
  /// absent.
  void add_device(const DeviceInfo& device);
  /// Throws InputError for an architecture, option or toolkit with which no kernel can be compiled.
  void try_all_compile_settings(const std::vector<CaseSpec>& specs);
  /// Returns the ceilings by `DeviceInfo::key`. The call must come before any case runs.
  std::map<std::string, Ceilings> measure_ceilings();
  /// The ceilings are left empty.
  [[nodiscard]] Machine describe() const;

 private:
  void open_devices();

  Observer& observer_;
  WorkerClient worker_;
  DeviceChoice choice_;
  MemoryBudget memory_budget_;
};

/// Lists the devices in a worker, so that a broken driver cannot crash this process.
Inventory survey_machine();
/// Notes in the inventory where MPI or SDL2 is missing. A plain run loads neither.
void add_missing_extras(Inventory& inventory);
/// Measures the FMA ceilings on each device that has f64 and can be timed.
void measure_f64_ratios(Inventory& inventory);

}  // namespace twinkern
