#include "runner/worker/worker_session.hpp"

#include "backends/ptx_compilers.hpp"
#include "backends/registry.hpp"
#include "core/system/files.hpp"
#include "core/timing/operations.hpp"
#include "core/timing/placements.hpp"
#include "pair_file/workload.hpp"
#include "runner/compile/instruction_counter.hpp"
#include "runner/compile/launch_recorder.hpp"
#include "runner/compile/rounding_loader.hpp"
#include "runner/plan/compile_settings.hpp"
#include "runner/store/saved_outputs.hpp"

namespace twinkern {

namespace {

/// A further placement is opened only with this much free, for its buffers and the cache flush.
constexpr std::uint64_t spare_bytes = std::uint64_t{1} << 30U;

}  // namespace

WorkerSession::OpenDevice::OpenDevice(const DeviceInfo& info) : OpenDevice(open_device(info)) {}

WorkerSession::OpenDevice::OpenDevice(std::unique_ptr<Device> opened)
    : device(std::move(opened)), measuring_kernels(std::make_unique<MeasuringKernels>(*device)) {}

const Workload& WorkerSession::workload_of(const CaseSpec& spec) {
  if (!spec.pair) return find_workload(catalogue_, spec.workload);
  std::shared_ptr<const Workload>& pair = pairs_by_path_[spec.pair->path];
  if (!pair) pair = load_pair(spec.pair->path);
  if (pair->info().pair.value_or(SuppliedFile()).hash != spec.pair->hash)
    throw CompileError(spec.pair->path + " or one of its files has changed since the run began");
  return *pair;
}

std::uint64_t WorkerSession::open(const DeviceInfo& info) {
  placements_.resize(1);
  return placements_[0].try_emplace(info.key(), info).first->second.device->free_bytes();
}

void WorkerSession::adopt(std::unique_ptr<Device> device) {
  const std::string key = device->info().key();
  placements_[0].try_emplace(key, std::move(device));
}

Inventory WorkerSession::handle(const protocol::ListDevices& /*request*/) {
  return take_inventory();
}

std::optional<std::uint64_t> WorkerSession::handle(const protocol::ReadClockMhz& request) {
  return clock_mhz(request.device);
}

Ceilings WorkerSession::handle(const protocol::MeasureCeilings& request) {
  return measure_ceilings(*placements_[0].at(request.device.key()).measuring_kernels);
}

Code WorkerSession::handle(const protocol::CompileToPtx& request) {
  const PtxOrder& order = request.order;
  Program program = order.program;
  std::string& source = program.sources[order.language] = order.source;
  if (source.empty()) {
    source = read_file(program.path);
    // In a raw file, NVRTC would stop at a NUL and would not take a lone CR for a line end.
    source = plain_text(with_origin(program.path, [&] { return decode_text(source); }));
  }
  const int card = order.device ? gpu_architecture(*order.device) : 0;
  if (order.language == Language::cuda)
    return compile_cuda_to_ptx(program, {order.compiler, order.toolkit, card});
  if (!order.device || card == 0 || order.compiler == "clang")
    return compile_opencl_with_clang(program);
  open(*order.device);
  return placements_[0].at(order.device->key()).device->compiler().compile(program);
}

bool WorkerSession::handle(const protocol::NextPlacement& /*request*/) {
  cases_.clear();
  if (placement_ + 1 == placements_.size()) {
    OpenDevices devices;
    try {
      for (const auto& [key, first] : placements_[0]) {
        if (key == host_api) continue;
        if (devices.try_emplace(key, first.device->info()).first->second.device->free_bytes() <
            spare_bytes)
          return false;
      }
    } catch (const Unsupported&) {
      return false;
    }
    placements_.push_back(std::move(devices));
  }
  ++placement_;
  return true;
}

void WorkerSession::drop_cases() {
  cases_.clear();
  loadable_.clear();
  placement_ = 0;
  for (OpenDevices& devices : placements_) {
    for (auto& [key, opened] : devices) opened.buffers.clear();
  }
}

void WorkerSession::handle(const protocol::ForgetProblem& /*request*/) {
  drop_cases();
  problem_.reset();
}

void WorkerSession::set_problem(const CaseSpec& spec, Ranks* ranks) {
  drop_cases();
  if (problem_ && group_ == spec.group) return;
  // The old problem is freed first, so that two references never take memory at once.
  problem_.reset();
  Setup setup = spec.setup;
  setup.context.ranks = ranks_ = ranks;
  problem_ = workload_of(spec).problem(setup);
  group_ = spec.group;
}

void WorkerSession::handle(const protocol::TryCompileSettings& request) {
  try_compile_settings(request.spec, *placements_[0].at(request.spec.device_key()).device);
}

Device* WorkerSession::compiling_device(const CaseSpec& spec) const {
  if (spec.api == host_api) return nullptr;
  Device& runtime = *placements_[0].at(spec.device_key()).device;
  if (find_backend(spec.api).compiles(spec.language)) return &runtime;
  for (const auto& [key, opened] : placements_[0]) {
    if (compiles_for(opened.device->info(), runtime.info(), spec.language))
      return opened.device.get();
  }
  return nullptr;
}

CompiledCase WorkerSession::handle(const protocol::CompileCase& request) {
  const CaseSpec& spec = request.spec;
  const Plan plan = plan_of(spec);
  std::vector<ptx::Call> calls;
  if (spec.inspect || plan.program.is_ptx) calls = record_calls(*problem_, setup_of(spec), plan);
  LoadableCode& loadable = loadable_[spec.id] = build_code(
      spec, plan, calls, *placements_[0].at(spec.device_key()).device, compiling_device(spec));
  for (const ptx::Call& call : calls) {
    KernelUse use{call.block[0] * call.block[1] * call.block[2]};
    for (const ptx::CallArgument& argument : call.arguments) {
      if (argument.kind == ptx::ArgumentKind::shared) use.shared_bytes += argument.bytes;
    }
    loadable.compiled_case.kernels.emplace(loadable.compiled_case.symbol_of(call.kernel), use);
  }
  return loadable.compiled_case;
}

void WorkerSession::identify(Instance& instance, const CaseSpec& spec, const Plan& plan,
                             Device& device) const {
  if (!spec.pair) return;
  instance.identify(
      spec.id, rounding_loader(loadable_.at(spec.id),
                               with_compile_settings(plan.program, spec.compile_settings), device));
}

KernelUses WorkerSession::handle(const protocol::LoadCase& request) {
  const CaseSpec& spec = request.spec;
  OpenDevice& opened = placements_[placement_].at(spec.device_key());
  Device& device = *opened.device;
  const Plan plan = plan_of(spec);
  // A large case closes the later placements, because it may need the memory of their contexts.
  if (!placement_matters(device.info(), plan.buffer_bytes())) placements_.resize(placement_ + 1);
  const LoadableCode& loadable = loadable_.at(spec.id);

  Case ready;
  ready.device = &device;
  ready.measuring_kernels = opened.measuring_kernels.get();
  ready.module = loadable.load(device);
  allocate_buffers(device, plan, opened.buffers);
  ready.instance = problem_->instantiate(setup_of(spec), *ready.module, opened.buffers);
  identify(*ready.instance, spec, plan, device);
  ready.sampler =
      std::make_unique<Sampler>(*opened.measuring_kernels, *ready.instance, plan, spec.cold);
  KernelUses uses = loadable.compiled_case.kernels;
  for (auto& [kernel, use] : uses)
    use.loaded = ready.module->usage(kernel, use.threads, use.shared_bytes);
  cases_.emplace(spec.id, std::move(ready));
  return uses;
}

Params WorkerSession::handle(const protocol::ObserveCase& request) {
  const Case& ready = cases_.at(request.id);
  return ready.instance->observe(ready.device->info());
}

Execution WorkerSession::handle(const protocol::CountInstructions& request) {
  const CaseSpec& spec = request.spec;
  OpenDevice& opened = placements_[placement_].at(spec.device_key());
  CountingModule counting(loadable_.at(spec.id), *opened.device);
  allocate_buffers(*opened.device, plan_of(spec), opened.buffers);
  const auto instance = problem_->instantiate(setup_of(spec), counting.module(), opened.buffers);
  identify(*instance, spec, plan_of(spec), *opened.device);
  instance->reset();
  Execution execution = counting.count([&] { instance->iterate(); }, plan_of(spec).fused);
  instance->reset();
  const std::optional<Verification> verification = instance->verify();
  opened.device->finish();
  if (verification && !verification->passed())
    throw CompileError("with counters, it gives a wrong answer: " + verification->worst);
  return execution;
}

std::vector<OperationTime> WorkerSession::handle(const protocol::TimeOperations& request) {
  const Case& ready = cases_.at(request.id);
  return time_operations(*ready.instance, *ready.measuring_kernels);
}

void WorkerSession::reset(const std::string& id) {
  const Case& ready = cases_.at(id);
  ready.instance->reset();
  ready.device->finish();
}

void WorkerSession::handle(const protocol::RunOnce& request) {
  reset(request.id);
  const Case& ready = cases_.at(request.id);
  ready.instance->iterate();
  ready.device->finish();
}

void WorkerSession::handle(const protocol::RecordOutputs& request) {
  reset(request.id);
  const Case& ready = cases_.at(request.id);
  ready.instance->record_outputs();
  ready.device->finish();
}

std::map<std::string, std::string> WorkerSession::handle(const protocol::SaveOutputs& request) {
  const CaseSpec& spec = request.spec;
  return cases_.at(spec.id).instance->save_outputs(saved_outputs_folder(spec));
}

std::optional<Verification> WorkerSession::handle(const protocol::VerifyCase& request) {
  reset(request.id);
  const Case& ready = cases_.at(request.id);
  auto verification = ready.instance->verify();
  // A device fault must surface in this request, or the next case would be blamed for it.
  ready.device->finish();
  return verification;
}

bool WorkerSession::handle(const protocol::ConsumesInput& request) {
  return cases_.at(request.id).instance->consumes_input();
}

std::size_t WorkerSession::handle(const protocol::WarmUp& request) {
  return cases_.at(request.id).sampler->warm_up();
}

Sample WorkerSession::handle(const protocol::TakeSample& request) {
  return cases_.at(request.id).sampler->sample(request.timer, request.iterations);
}

std::optional<Breakdown> WorkerSession::handle(const protocol::BreakDown& request) {
  return cases_.at(request.id).instance->break_down();
}

}  // namespace twinkern
