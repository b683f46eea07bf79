#pragma once

#include <deque>
#include <map>
#include <memory>
#include <string>

#include "core/timing/ceilings.hpp"
#include "core/timing/sampler.hpp"
#include "core/workload/workload.hpp"
#include "runner/compile/code_builder.hpp"
#include "runner/worker/protocol.hpp"

namespace twinkern {

/// A WorkerSession holds a worker's state: the open devices of each placement, one problem, and the
/// cases that were built for that problem. It decides nothing, and only handles requests, whose
/// contracts are in protocol.hpp.
class WorkerSession {
 public:
  explicit WorkerSession(const Catalogue& catalogue) : catalogue_(catalogue) {}

  /// Returns the device's free memory in bytes.
  std::uint64_t open(const DeviceInfo& info);
  /// Takes a device that the caller has opened in its own way, in place of calling `open`.
  void adopt(std::unique_ptr<Device> device);
  /// `ranks` are the MPI ranks that share a distributed problem, and null for any other problem.
  void set_problem(const CaseSpec& spec, Ranks* ranks = nullptr);

  static Inventory handle(const protocol::ListDevices& request);
  static std::optional<std::uint64_t> handle(const protocol::ReadClockMhz& request);
  std::uint64_t handle(const protocol::OpenDevice& request) { return open(request.device); }
  Ceilings handle(const protocol::MeasureCeilings& request);
  Code handle(const protocol::CompileToPtx& request);
  void handle(const protocol::TryCompileSettings& request);
  void handle(const protocol::SetProblem& request) { set_problem(request.spec); }
  void handle(const protocol::ForgetProblem& request);
  bool handle(const protocol::NextPlacement& request);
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
  std::size_t handle(const protocol::WarmUp& request);
  Sample handle(const protocol::TakeSample& request);
  std::vector<OperationTime> handle(const protocol::TimeOperations& request);
  std::optional<Breakdown> handle(const protocol::BreakDown& request);

 private:
  // Each member is declared before the members that refer to it, so that it is destroyed later.
  struct OpenDevice {
    explicit OpenDevice(const DeviceInfo& info);
    explicit OpenDevice(std::unique_ptr<Device> opened);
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

  /// The devices of one placement are held by `DeviceInfo::key`.
  using OpenDevices = std::map<std::string, OpenDevice>;

  void drop_cases();
  void reset(const std::string& id);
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
  std::map<std::string, std::shared_ptr<const Workload>> pairs_by_path_;
  std::deque<OpenDevices> placements_ = std::deque<OpenDevices>(1);
  std::size_t placement_ = 0;
  std::string group_;
  Ranks* ranks_ = nullptr;
  std::unique_ptr<Problem> problem_;
  std::map<std::string, LoadableCode> loadable_;
  std::map<std::string, Case> cases_;
};

}  // namespace twinkern
