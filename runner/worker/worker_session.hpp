#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "core/timing/ceilings.hpp"
#include "core/timing/sampler.hpp"
#include "core/workload/workload.hpp"
#include "runner/compile/code_builder.hpp"
#include "runner/compile/ptx_order.hpp"

namespace twinkern {

/// What a worker holds: a device for each API and placement, one problem, and the cases built for
/// it. It decides nothing; the run tells it each step.
class WorkerSession {
 public:
  explicit WorkerSession(const Catalogue& catalogue) : catalogue_(catalogue) {}

  /// Gives the device's free memory.
  std::uint64_t open(const DeviceInfo& info);
  Ceilings ceilings(const std::string& device_key);
  Code ptx(PtxOrder order);

  /// Drops all cases with their buffers, makes the problem of `spec`'s group, and goes back to the
  /// first placement.
  /// `ranks` are those that share it, if it is split.
  void set_problem(const CaseSpec& spec, Ranks* ranks = nullptr);
  /// Drops the problem too.
  void clear();
  /// Drops all cases, and builds later ones in the placement after the present one. False where
  /// the device has no room for it. Buffers stay, so that the new ones lie elsewhere.
  bool next_placement();
  void try_compile_settings(const CaseSpec& spec);
  CompiledCase compile(const CaseSpec& spec);
  /// Follows `compile`, once in each placement.
  KernelUses load(const CaseSpec& spec);
  void run_once(const std::string& id);
  void record_outputs(const std::string& id);
  std::optional<Verification> verify(const std::string& id);
  Params observe(const std::string& id);
  bool consumes_input(const std::string& id) { return cases_.at(id).instance->consumes_input(); }
  /// Follows `verify`.
  std::map<std::string, std::string> save_outputs(const CaseSpec& spec);
  /// Follows `compile`. It runs a copy with counters, which is verified too.
  Execution count(const CaseSpec& spec);
  /// Follows `verify`. It leaves the buffers in no useful state.
  std::vector<OperationTime> time_operations(const std::string& id);
  /// Likewise.
  std::optional<Breakdown> break_down(const std::string& id) {
    return cases_.at(id).instance->break_down();
  }
  void reset(const std::string& id);
  Sampler& sampler(const std::string& id) { return *cases_.at(id).sampler; }

 private:
  // Members are declared before whatever refers to them.
  struct OpenDevice {
    explicit OpenDevice(const DeviceInfo& info);
    std::unique_ptr<Device> device;
    std::unique_ptr<MeasuringKernels> measuring_kernels;
    Buffers buffers;
  };
  struct Case {
    Device* device = nullptr;
    MeasuringKernels* measuring_kernels = nullptr;
    std::unique_ptr<Module> module;
    std::unique_ptr<Instance> instance;
    std::unique_ptr<Sampler> sampler;
  };

  using OpenDevices = std::map<std::string, OpenDevice>;  ///< These are held by `DeviceInfo::key`.

  void drop_cases();
  [[nodiscard]] Device* compiling_device(const CaseSpec& spec) const;
  void identify(Instance& instance, const CaseSpec& spec, const Plan& plan, Device& device) const;
  const Workload& workload_of(const CaseSpec& spec);
  [[nodiscard]] Setup setup_of(const CaseSpec& spec) const {
    Setup setup = spec.setup_on(placements_[0].at(spec.device_key()).device->info());
    setup.context.ranks = ranks_;
    return setup;
  }
  Plan plan_of(const CaseSpec& spec) { return workload_of(spec).plan(setup_of(spec)); }

  const Catalogue& catalogue_;
  std::map<std::string, std::shared_ptr<const Workload>> pairs_;  ///< by path
  std::deque<OpenDevices> placements_ = std::deque<OpenDevices>(1);
  std::size_t placement_ = 0;
  std::string group_;
  Ranks* ranks_ = nullptr;
  std::unique_ptr<Problem> problem_;
  std::map<std::string, LoadableCode> loadable_;
  std::map<std::string, Case> cases_;
};

}  // namespace twinkern
