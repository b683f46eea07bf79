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

/// What a further placement must leave free: room for its buffers and the cache flush.
constexpr std::uint64_t spare_bytes = std::uint64_t{1} << 30U;

}  // namespace

Workbench::Station::Station(const DeviceInfo& info)
    : device(open_device(info)), instruments(std::make_unique<Instruments>(*device)) {}

const Workload& Workbench::workload_of(const CaseSpec& spec) {
  if (!spec.pair) return find_workload(catalogue_, spec.workload);
  std::shared_ptr<const Workload>& pair = pairs_[spec.pair->path];
  if (!pair) pair = load_pair(spec.pair->path);
  if (pair->info().pair.value_or(SuppliedFile()).hash != spec.pair->hash)
    throw CompileError(spec.pair->path + " or one of its files has changed since the run began");
  return *pair;
}

std::uint64_t Workbench::open(const DeviceInfo& info) {
  placements_.resize(1);
  return placements_[0].try_emplace(info.api, info).first->second.device->free_bytes();
}

Ceilings Workbench::ceilings(const std::string& api) {
  return measure_ceilings(*placements_[0].at(api).instruments);
}

Code Workbench::ptx(PtxOrder order) {
  Program& program = order.program;
  // NVRTC would stop at a NUL, and take a file with CR line ends for one line.
  program.sources[order.language] =
      !order.source.empty() ? order.source : plain_text(read_file(program.path));
  const int card = order.gpu ? order.gpu->architecture : 0;
  if (order.language == Language::cuda)
    return compile_cuda_to_ptx(program, {order.compiler, order.toolkit, card});
  if (!order.gpu || card == 0 || order.compiler == "clang")
    return compile_opencl_with_clang(program);
  open(*order.gpu);
  return placements_[0].at(order.gpu->api).device->compiler().compile(program);
}

bool Workbench::next_placement() {
  cases_.clear();
  if (placement_ + 1 == placements_.size()) {
    Stations stations;
    try {
      for (const auto& [api, first] : placements_[0]) {
        if (api == host_api) continue;
        if (stations.try_emplace(api, first.device->info()).first->second.device->free_bytes() <
            spare_bytes)
          return false;
      }
    } catch (const Unsupported&) {
      return false;
    }
    placements_.push_back(std::move(stations));
  }
  ++placement_;
  return true;
}

void Workbench::drop_cases() {
  cases_.clear();
  made_.clear();
  placement_ = 0;
  for (Stations& stations : placements_) {
    for (auto& [api, station] : stations) station.buffers.clear();
  }
}

void Workbench::clear() {
  drop_cases();
  problem_.reset();
}

void Workbench::pose(const CaseSpec& spec, Ranks* ranks) {
  drop_cases();
  if (problem_ && group_ == spec.group) return;
  problem_.reset();  // first, so that two references never stand side by side
  Setup setup = spec.setup;
  setup.surroundings.ranks = ranks_ = ranks;
  problem_ = workload_of(spec).problem(setup);
  group_ = spec.group;
}

void Workbench::try_recipe(const CaseSpec& spec) {
  twinkern::try_recipe(spec, *placements_[0].at(spec.api).device);
}

Built Workbench::compile(const CaseSpec& spec) {
  const Stations& stations = placements_[0];
  const Plan plan = plan_of(spec);
  std::vector<ptx::Call> calls;
  if (spec.inspect) calls = record_calls(*problem_, setup_of(spec), plan);
  Made& made = made_[spec.id] =
      make_code(spec, plan, calls, *stations.at(spec.api).device,
                stations.contains("opencl") ? stations.at("opencl").device.get() : nullptr);
  for (const ptx::Call& call : calls) {
    KernelUse use{call.block[0] * call.block[1] * call.block[2]};
    for (const ptx::Passed& argument : call.arguments) {
      if (argument.kind == ptx::Passing::shared) use.shared_bytes += argument.bytes;
    }
    made.built.kernels.emplace(made.built.symbol_of(call.kernel), use);
  }
  return made.built;
}

void Workbench::identify(Instance& instance, const CaseSpec& spec, const Plan& plan,
                         Device& device) const {
  if (!spec.pair) return;
  instance.identify(
      spec.id, rounding_loader(made_.at(spec.id), with_recipe(plan.program, spec.recipe), device));
}

KernelUses Workbench::load(const CaseSpec& spec) {
  Station& station = placements_[placement_].at(spec.api);
  Device& device = *station.device;
  const Plan plan = plan_of(spec);
  // The other contexts hold memory that a large case may need.
  if (!placement_matters(device.info(), plan.buffer_bytes())) placements_.resize(placement_ + 1);
  const Made& made = made_.at(spec.id);

  Case ready;
  ready.device = &device;
  ready.instruments = station.instruments.get();
  ready.module = made.load(device);
  allocate_buffers(device, plan, station.buffers);
  ready.instance = problem_->instantiate(setup_of(spec), *ready.module, station.buffers);
  identify(*ready.instance, spec, plan, device);
  ready.sampler = std::make_unique<Sampler>(*station.instruments, *ready.instance, plan, spec.cold);
  KernelUses uses = made.built.kernels;
  for (auto& [kernel, use] : uses)
    use.loaded = ready.module->usage(kernel, use.threads, use.shared_bytes);
  cases_.emplace(spec.id, std::move(ready));
  return uses;
}

Params Workbench::observe(const std::string& id) {
  const Case& ready = cases_.at(id);
  return ready.instance->observe(ready.device->info());
}

Execution Workbench::count(const CaseSpec& spec) {
  Station& station = placements_[placement_].at(spec.api);
  CountingModule counting(made_.at(spec.id), *station.device);
  allocate_buffers(*station.device, plan_of(spec), station.buffers);
  const auto instance = problem_->instantiate(setup_of(spec), counting.module(), station.buffers);
  identify(*instance, spec, plan_of(spec), *station.device);
  instance->reset();
  Execution execution = counting.count([&] { instance->iterate(); }, plan_of(spec).fused);
  instance->reset();
  const std::optional<Check> check = instance->verify();
  station.device->finish();
  if (check && !check->passed())
    throw CompileError("with counters, it gives a wrong answer: " + check->worst);
  return execution;
}

std::vector<OperationTime> Workbench::time_operations(const std::string& id) {
  const Case& ready = cases_.at(id);
  return twinkern::time_operations(*ready.instance, *ready.instruments);
}

void Workbench::reset(const std::string& id) {
  const Case& ready = cases_.at(id);
  ready.instance->reset();
  ready.device->finish();
}

void Workbench::run_once(const std::string& id) {
  reset(id);
  const Case& ready = cases_.at(id);
  ready.instance->iterate();
  ready.device->finish();
}

void Workbench::rehearse(const std::string& id) {
  reset(id);
  const Case& ready = cases_.at(id);
  ready.instance->rehearse();
  ready.device->finish();
}

std::map<std::string, std::string> Workbench::save_outputs(const CaseSpec& spec) {
  return cases_.at(spec.id).instance->save_outputs(saved_outputs_folder(spec));
}

std::optional<Check> Workbench::verify(const std::string& id) {
  reset(id);
  const Case& ready = cases_.at(id);
  auto check = ready.instance->verify();
  ready.device->finish();  // a fault must surface in this case's own call
  return check;
}

}  // namespace twinkern
