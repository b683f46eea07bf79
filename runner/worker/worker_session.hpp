#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/device/observed_module.hpp"
#include "core/timing/ceilings.hpp"
#include "core/timing/sampler.hpp"
#include "core/workload/workload.hpp"
#include "runner/compile/code_builder.hpp"
#include "runner/worker/open_devices.hpp"
#include "runner/worker/protocol.hpp"

namespace twinkern {

class CountingModule;

/// A WorkerSession holds a worker's state: its devices, one problem, and the
/// cases that were built for that problem. It decides nothing, and only handles requests, whose
/// contracts are in protocol.hpp.
class WorkerSession {
 public:
  explicit WorkerSession(const Catalogue& catalogue) : catalogue_(catalogue) {}

  /// Returns the device's free memory in bytes.
  std::uint64_t open(const DeviceInfo& info);
  /// Takes a device that the caller has opened in its own way, in place of calling `open`.
  void adopt(std::unique_ptr<Device> device) { devices_.adopt(std::move(device)); }
  /// `ranks` are the MPI ranks that share a distributed problem, and null for any other problem.
  void set_problem(const CaseSpec& spec, Ranks* ranks = nullptr);
  /// Takes a case's code in place of CompileCase.
  void adopt(const CaseSpec& spec, LoadableCode code) { loadable_[spec.id] = std::move(code); }
  /// Runs a loaded case, with the device's profiler on for the largest launch of each kernel.
  void profile(const std::string& id);

  static bool handle(const protocol::WatchBus& request);
  std::vector<HotBlock> handle(const protocol::CountBlocks& request);
  std::string handle(const protocol::ReadMachineCode& request);
  std::string handle(const protocol::HashBuffers& request);
  OutputChange handle(const protocol::CompareWithOriginal& request);
  std::map<std::string, KernelTime> handle(const protocol::TimeKernels& request);
  static Inventory handle(const protocol::ListDevices& request);
  static Strings handle(const protocol::ListOtherPrograms& request);
  void handle(const protocol::RequireQuietSpell& request);
  Watch handle(const protocol::WatchCard& request);
  std::uint64_t handle(const protocol::OpenDevice& request) { return open(request.device); }
  Ceilings handle(const protocol::MeasureCeilings& request);
  Code handle(const protocol::CompileToPtx& request);
  void handle(const protocol::TryCompileSettings& request);
  void handle(const protocol::SetProblem& request) { set_problem(request.spec); }
  void handle(const protocol::ForgetProblem& request);
  void handle(const protocol::Place& request) { devices_.place(request.placement); }
  CompiledCase handle(const protocol::CompileCase& request);
  KernelUses handle(const protocol::LoadCase& request);
  Execution handle(const protocol::CountInstructions& request);
  std::map<std::string, std::string> handle(const protocol::SaveOutputs& request);
  void handle(const protocol::ResetCase& request) { reset(request.id); }
  void handle(const protocol::RunOnce& request);
  void handle(const protocol::RecordOutputs& request);
  std::optional<Verification> handle(const protocol::VerifyCase& request);
  Params handle(const protocol::ObserveCase& request);
  bool handle(const protocol::ConsumesInput& request);
  void handle(const protocol::FindChangedInputs& request);
  std::optional<std::string> handle(const protocol::MakeReady& request);
  std::size_t handle(const protocol::WarmUp& request);
  Sample handle(const protocol::TakeSample& request);
  std::vector<OperationTime> handle(const protocol::TimeOperations& request);
  std::optional<Breakdown> handle(const protocol::BreakDown& request);

 private:
  // Each member is declared before the members that refer to it, so that it is destroyed later.
  struct Case {
    CaseSpec spec;
    Plan plan;
    /// The module is null while the case is off its device.
    std::unique_ptr<ObservedModule> module{};
    std::unique_ptr<Instance> instance{};
    std::unique_ptr<Sampler> sampler{};
    bool is_reset = false;   ///< The case's buffers have been filled since it was loaded.
    bool has_moved = false;  ///< The sampler still refers to an earlier context.
  };

  void drop_cases();
  void release_cases_on(const std::string& key);
  /// Gives the case on its device, where it is loaded again if it has been taken off.
  Case& loaded(const std::string& id);
  /// Gives the case with all that its sampler needs.
  Case& ready_to_sample(const std::string& id);
  Case& reset(const std::string& id);
  /// A comparison may have taken the case off an exclusive card.
  void finish_if_loaded(const Case& ready);
  OpenDevices::Context& context_of(const CaseSpec& spec) {
    return devices_.context(spec.device_key());
  }
  /// Gives a device on the case's hardware that compiles the language, or null.
  Device* device_for(const CaseSpec& spec, Language language);
  /// Makes a copy of a compiled case that counts its instructions, and resets it for `use`.
  void with_counters(const CaseSpec& spec,
                     const std::function<void(CountingModule&, Instance&, const Plan&)>& use);
  void identify(Instance& instance, const CaseSpec& spec, const Plan& plan);
  const Workload& workload_of(const CaseSpec& spec);
  [[nodiscard]] Setup setup_of(const CaseSpec& spec) const {
    Setup setup = spec.setup_on(devices_.infos().at(spec.device_key()));
    setup.context.ranks = ranks_;
    return setup;
  }
  Plan plan_of(const CaseSpec& spec) { return workload_of(spec).plan(setup_of(spec)); }

  const Catalogue& catalogue_;
  std::map<std::string, std::shared_ptr<const Workload>> pairs_by_path_;
  OpenDevices devices_{[this](const std::string& key) { release_cases_on(key); }};
  bool is_counting_ = false;
  std::string group_;
  Ranks* ranks_ = nullptr;
  std::unique_ptr<Problem> problem_;
  std::map<std::string, LoadableCode> loadable_;
  std::map<std::string, Case> cases_;
};

}  // namespace twinkern
