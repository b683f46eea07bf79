#include "runner/worker/worker_session.hpp"

#include <utility>

#include "backends/ptx_compilers.hpp"
#include "backends/registry.hpp"
#include "core/system/files.hpp"
#include "core/timing/kernel_times.hpp"
#include "core/timing/operations.hpp"
#include "pair_file/workload.hpp"
#include "runner/compile/instruction_counter.hpp"
#include "runner/compile/launch_recorder.hpp"
#include "runner/compile/rounding_loader.hpp"
#include "runner/plan/compile_settings.hpp"
#include "runner/store/saved_outputs.hpp"

namespace twinkern {

const Workload& WorkerSession::workload_of(const CaseSpec& spec) {
  if (!spec.pair) return find_workload(catalogue_, spec.workload);
  std::shared_ptr<const Workload>& pair = pairs_by_path_[spec.pair->path];
  if (!pair) pair = load_pair(spec.pair->path);
  if (pair->info().pair.value_or(SuppliedFile()).hash != spec.pair->hash)
    throw CompileError(spec.pair->path + " or one of its files has changed since the run began");
  return *pair;
}

std::uint64_t WorkerSession::open(const DeviceInfo& info) {
  devices_.add(info);
  return devices_.context(info.key()).device->free_bytes();
}

Inventory WorkerSession::handle(const protocol::ListDevices& /*request*/) {
  return take_inventory();
}

Strings WorkerSession::handle(const protocol::ListOtherPrograms& request) {
  return other_programs(request.device);
}

Watch WorkerSession::handle(const protocol::WatchCard& request) {
  return devices_.context_beside(request.device).measuring_kernels->watch(request.seconds);
}

void WorkerSession::handle(const protocol::RequireQuietSpell& request) {
  devices_.context_beside(request.device).measuring_kernels->require_quiet_spell();
}

Ceilings WorkerSession::handle(const protocol::MeasureCeilings& request) {
  return measure_ceilings(*devices_.context(request.device.key()).measuring_kernels);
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
  return devices_.context(order.device->key()).device->compiler().compile(program);
}

void WorkerSession::drop_cases() {
  cases_.clear();
  loadable_.clear();
  devices_.free_buffers();
}

void WorkerSession::release_cases_on(const std::string& key) {
  if (is_counting_)
    throw Unsupported("comparing its answer takes a second context, which this card refuses");
  for (auto& [id, each] : cases_) {
    if (each.spec.device_key() != key) continue;
    if (each.instance && !each.instance->release_device()) each.instance.reset();
    each.module.reset();
    each.is_reset = false;
    each.has_moved = true;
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
  try_compile_settings(request.spec, *context_of(request.spec).device);
}

Device* WorkerSession::device_for(const CaseSpec& spec, Language language) {
  if (spec.api == host_api) return nullptr;
  if (find_backend(spec.api).compiles(language)) return context_of(spec).device.get();
  for (const auto& [key, info] : devices_.infos()) {
    if (compiles_for(info, devices_.infos().at(spec.device_key()), language))
      return devices_.context(key).device.get();
  }
  return nullptr;
}

CompiledCase WorkerSession::handle(const protocol::CompileCase& request) {
  const CaseSpec& spec = request.spec;
  const Plan plan = plan_of(spec);
  std::vector<ptx::Call> calls;
  const DeviceInfo& device = devices_.infos().at(spec.device_key());
  const bool has_occupancy =
      gpu_architecture(device) > 0 && spec.library.empty() && spec.ranks == 1;
  if (spec.inspect || plan.program.is_ptx || has_occupancy)
    calls = record_calls(*problem_, setup_of(spec), plan);
  CodeDevices code_devices{device_for(spec, spec.language)};
  if (const std::string& api = spec.compile_settings.assembler; !api.empty()) {
    code_devices.assembling = device_for(spec, find_backend(api).languages.at(0));
    // An exclusive card has just closed the other context, and CUDA compiles without one.
    if (spec.language == Language::cuda) code_devices.compiling = nullptr;
  }
  LoadableCode& loadable = loadable_[spec.id] = build_code(spec, plan, calls, device, code_devices);
  loadable.compiled_case.kernels = kernel_uses(calls, loadable.compiled_case);
  return loadable.compiled_case;
}

void WorkerSession::identify(Instance& instance, const CaseSpec& spec, const Plan& plan) {
  if (!spec.pair) return;
  const auto current_device = [this, key = spec.device_key()]() -> Device& {
    return *devices_.context(key).device;
  };
  const auto reload = [this, id = spec.id] {
    const Case& again = loaded(id);
    return Reloaded{*again.module, context_of(again.spec).buffers};
  };
  instance.identify(
      spec.id,
      rounding_loader(loadable_.at(spec.id),
                      with_compile_settings(plan.program, spec.compile_settings), current_device),
      reload);
}

WorkerSession::Case& WorkerSession::loaded(const std::string& id) {
  Case& found = cases_.at(id);
  if (found.module) return found;
  const CaseSpec& spec = found.spec;
  auto module = std::make_unique<ObservedModule>(loadable_.at(id).load(*context_of(spec).device));
  const Buffers& buffers = devices_.allocate(spec.device_key(), found.plan);
  if (!found.instance) {
    found.instance = problem_->instantiate(setup_of(spec), *module, buffers);
    identify(*found.instance, spec, found.plan);
  }
  found.module = std::move(module);
  return found;
}

KernelUses WorkerSession::handle(const protocol::LoadCase& request) {
  const CaseSpec& spec = request.spec;
  MeasuringKernels& measuring_kernels = *context_of(spec).measuring_kernels;
  cases_.try_emplace(spec.id, Case{spec, plan_of(spec)});
  Case& ready = loaded(spec.id);
  ready.sampler =
      std::make_unique<Sampler>(measuring_kernels, *ready.instance, ready.plan, spec.cold);
  KernelUses uses = loadable_.at(spec.id).compiled_case.kernels;
  for (auto& [kernel, use] : uses)
    use.loaded = ready.module->usage(kernel, use.threads, use.shared_bytes);
  return uses;
}

Params WorkerSession::handle(const protocol::ObserveCase& request) {
  const Case& ready = cases_.at(request.id);
  return ready.instance->observe(devices_.infos().at(ready.spec.device_key()));
}

void WorkerSession::with_counters(
    const CaseSpec& spec, const std::function<void(CountingModule&, Instance&, const Plan&)>& use) {
  const Plan plan = plan_of(spec);
  Device& device = *context_of(spec).device;
  // The counting copy is no loaded case, so it could not let go of a context that closes.
  is_counting_ = true;
  const std::shared_ptr<void> until_return(nullptr, [this](void*) { is_counting_ = false; });
  CountingModule counting(loadable_.at(spec.id), device);
  const auto instance = problem_->instantiate(setup_of(spec), counting.module(),
                                              devices_.allocate(spec.device_key(), plan));
  identify(*instance, spec, plan);
  instance->reset();
  use(counting, *instance, plan);
  device.finish();
}

Execution WorkerSession::handle(const protocol::CountInstructions& request) {
  Execution execution;
  std::optional<Verification> verification;
  with_counters(request.spec, [&](CountingModule& counting, Instance& instance, const Plan& plan) {
    execution = counting.count([&] { instance.iterate(); }, plan.fused);
    instance.reset();
    verification = instance.verify();
  });
  if (verification && !verification->passed())
    throw CompileError("with counters, it gives a wrong answer: " + verification->worst);
  return execution;
}

std::vector<HotBlock> WorkerSession::handle(const protocol::CountBlocks& request) {
  std::vector<HotBlock> blocks;
  with_counters(request.spec, [&](CountingModule& counting, Instance& instance, const Plan& plan) {
    blocks = counting.count([&] { instance.iterate(); }, plan.fused, SIZE_MAX).hottest;
  });
  return blocks;
}

bool WorkerSession::handle(const protocol::WatchBus& request) {
  return is_bus_busy(request.device);
}

std::string WorkerSession::handle(const protocol::ReadMachineCode& request) {
  return loaded(request.id).module->cubin().value_or("");
}

std::string WorkerSession::handle(const protocol::HashBuffers& request) {
  constexpr std::size_t piece_bytes = std::size_t{16} << 20U;
  const Case& ready = loaded(request.id);
  std::string hashes;
  std::string piece;
  for (const auto& [name, bytes] : ready.plan.buffers) {
    Buffer& buffer = *context_of(ready.spec).buffers.at(name);
    for (std::size_t at = 0; at < buffer.bytes(); at += piece_bytes) {
      piece.resize(std::min(piece_bytes, buffer.bytes() - at));
      buffer.read_into(std::as_writable_bytes(std::span(piece)), at);
      hashes += content_hash(piece);
    }
  }
  return content_hash(hashes);
}

OutputChange WorkerSession::handle(const protocol::CompareWithOriginal& request) {
  const Case& ready = reset(request.id);
  const OutputChange change = ready.instance->compare_with_original(request.is_original);
  finish_if_loaded(ready);
  return change;
}

std::map<std::string, KernelTime> WorkerSession::handle(const protocol::TimeKernels& request) {
  const Case& planned = cases_.at(request.id);
  if (planned.plan.program.kernels.size() < 2 || planned.plan.waits_on_host ||
      planned.spec.ranks > 1 || !planned.spec.library.empty() ||
      devices_.infos().at(planned.spec.device_key()).kind == DeviceKind::emulated)
    return {};
  const Case& ready = ready_to_sample(request.id);
  return time_kernels(*ready.instance, *ready.module, *context_of(ready.spec).measuring_kernels,
                      ready.plan, ready.spec.cold);
}

void WorkerSession::profile(const std::string& id) {
  const Case& ready = reset(id);
  Device& device = *context_of(ready.spec).device;
  const auto iterate = [&] { ready.instance->iterate(); };
  std::map<std::string, std::uint64_t> most_threads;
  for (const ObservedLaunch& launch : ready.module->launches_of(iterate))
    most_threads[launch.kernel] = std::max(most_threads[launch.kernel], launch.threads);
  if (ready.spec.pair || ready.plan.consumes_input) reset(id);
  ready.module->observe(
      [&](const ObservedLaunch& launch, Kernel& kernel) {
        const auto wanted = most_threads.find(launch.kernel);
        if (wanted == most_threads.end() || wanted->second != launch.threads)
          return kernel.enqueue();
        most_threads.erase(wanted);
        device.profile([&] { kernel.enqueue(); });
      },
      iterate);
  device.finish();
}

std::vector<OperationTime> WorkerSession::handle(const protocol::TimeOperations& request) {
  // Only a built-in workload has operations, so no other case need be loaded again for this.
  if (cases_.at(request.id).spec.pair) return {};
  const Case& ready = ready_to_sample(request.id);
  return time_operations(*ready.instance, *context_of(ready.spec).measuring_kernels);
}

WorkerSession::Case& WorkerSession::reset(const std::string& id) {
  Case& ready = loaded(id);
  ready.instance->reset();
  context_of(ready.spec).device->finish();
  devices_.note_filled(ready.spec.device_key(), ready.plan);
  ready.is_reset = true;
  return ready;
}

WorkerSession::Case& WorkerSession::ready_to_sample(const std::string& id) {
  Case& ready = loaded(id);
  const bool is_filled =
      ready.plan.keeps_state_in_buffers && devices_.are_filled(ready.spec.device_key(), ready.plan);
  if (!ready.is_reset && !is_filled) reset(id);
  ready.is_reset = true;
  if (std::exchange(ready.has_moved, false))
    ready.sampler->move_to(*context_of(ready.spec).measuring_kernels, *ready.instance);
  return ready;
}

void WorkerSession::handle(const protocol::RunOnce& request) {
  const Case& ready = reset(request.id);
  ready.instance->iterate();
  context_of(ready.spec).device->finish();
}

void WorkerSession::finish_if_loaded(const Case& ready) {
  if (ready.module) context_of(ready.spec).device->finish();
}

void WorkerSession::handle(const protocol::RecordOutputs& request) {
  const Case& ready = reset(request.id);
  ready.instance->record_outputs();
  finish_if_loaded(ready);
}

std::map<std::string, std::string> WorkerSession::handle(const protocol::SaveOutputs& request) {
  const CaseSpec& spec = request.spec;
  return cases_.at(spec.id).instance->save_outputs(saved_outputs_folder(spec));
}

std::optional<Verification> WorkerSession::handle(const protocol::VerifyCase& request) {
  const Case& ready = reset(request.id);
  auto verification = ready.instance->verify();
  // A device fault must surface in this request, or the next case would be blamed for it.
  finish_if_loaded(ready);
  return verification;
}

bool WorkerSession::handle(const protocol::ConsumesInput& request) {
  return cases_.at(request.id).instance->consumes_input();
}

void WorkerSession::handle(const protocol::FindChangedInputs& request) {
  reset(request.id).instance->find_changed_inputs();
}

std::optional<std::string> WorkerSession::handle(const protocol::MakeReady& request) {
  const Case& ready = ready_to_sample(request.id);
  // The first sample would otherwise load the measuring kernels, and seem to take that long.
  context_of(ready.spec).measuring_kernels->tick_s(request.timer);
  return devices_.why_not_shared();
}

std::size_t WorkerSession::handle(const protocol::WarmUp& request) {
  return ready_to_sample(request.id).sampler->warm_up();
}

Sample WorkerSession::handle(const protocol::TakeSample& request) {
  return ready_to_sample(request.id).sampler->sample(request.timer, request.iterations);
}

std::optional<Breakdown> WorkerSession::handle(const protocol::BreakDown& request) {
  return ready_to_sample(request.id).instance->break_down();
}

}  // namespace twinkern
