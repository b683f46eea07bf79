#include "runner/simulate/simulation.hpp"

#include <fmt/core.h>

#include "backends/registry.hpp"
#include "core/system/host.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/contenders.hpp"
#include "runner/plan/memory_partition.hpp"
#include "runner/worker/interrupt.hpp"

namespace twinkern {

namespace {

/// The queue of steps is kept this short so that Ctrl-C takes effect soon.
constexpr std::int64_t steps_between_waits = 64;

SceneInfo scene_of(const std::string& name, const Catalogue& catalogue) {
  Strings names;
  for (const auto& workload : catalogue) {
    const WorkloadInfo info = workload->info();
    if (!info.scene) continue;
    if (info.name == name) return *info.scene;
    names.push_back(info.name);
  }
  throw InputError(unknown_name("workload to simulate", name, names));
}

/// Where the device of only one API is named, that API is chosen. Otherwise the choice is the first
/// API that has a GPU, or else a CPU, which is quicker than the emulator.
std::string usual_api(const Request& request, const DeviceChoice& choice) {
  Strings named_apis = api_names();
  std::erase_if(named_apis, [&](const std::string& api) {
    return !request.settings.contains(device_option(api));
  });
  if (named_apis.size() == 1) return named_apis[0];
  return std::ranges::min(api_names(), {}, [&](const std::string& api) {
    const auto found = choice.devices.find(api);
    return found == choice.devices.end() ? std::pair(true, DeviceKind::gpu)
                                         : std::pair(false, found->second.kind);
  });
}

/// Steps are not fused, since any step may be shown in a frame or be the one at which a field turns
/// NaN.
void step_singly(Request& request, const Axes& axes) {
  const Parameter* fuse = fusing_parameter(axes.workload);
  if (fuse == nullptr || std::ranges::count(axes.variants, fuse->variant, &Variant::name) == 0)
    return;
  const std::string singly = fuse->name + "=1";
  if (!contains(axes.given_parameters, fuse->name)) {
    override_settings(request, {{"set", {{singly}, "--set"}}});
  } else if (axes.numbers.at(fuse->name) != std::vector<std::int64_t>{1}) {
    throw InputError("--set: simulate looks at single steps, so it takes only " + singly);
  }
}

/// Returns a text such as "phi at x = 1, y = 2, z = 3 is nan".
std::optional<std::string> first_not_finite(const Snapshot& snapshot) {
  const Dim3& grid = snapshot.grid;
  for (const Field& field : snapshot.fields) {
    const auto found =
        std::ranges::find_if(field.values, [](double each) { return !std::isfinite(each); });
    if (found == field.values.end()) continue;
    const std::size_t i = (found - field.values.begin()) / field.components;
    if (grid[0] == 0) return fmt::format("the {} of body {} is {}", field.name, i, *found);
    return fmt::format("{} at x = {}, y = {}, z = {} is {}", field.name, i % grid[0],
                       i / grid[0] % grid[1], i / grid[0] / grid[1], *found);
  }
  return std::nullopt;
}

}  // namespace

Simulation::Simulation(Request request, const Catalogue& catalogue, bool mirrored) {
  const SceneInfo info = scene_of(request.workload, catalogue);
  if (mirrored && !info.can_mirror) throw InputError("--mirror: is for phasefield");
  request.settings.try_emplace("variant", Setting{{"tuned"}, "--variant"});
  const Axes axes = read_axes(request, catalogue);
  refuse_baselines(axes, "simulate");
  step_singly(request, axes);

  const Inventory inventory = take_inventory();
  request.settings.try_emplace(
      "api", Setting{{usual_api(request, choose_devices(inventory, {request}, axes.contenders))},
                     "--api"});
  const DeviceChoice choice =
      choose_devices(inventory, {request}, chosen_contenders(axes.workload, request.settings));
  if (!contains(axes.given_parameters, "size")) {
    const std::int64_t size = choice.all_gpus() ? info.gpu_size : info.cpu_size;
    request.settings["size"] = {{std::to_string(size)}, "--size"};
    // A whole crystal that is large enough to grow arms would take a CPU minutes.
    const auto is_given = [&](const char* side) { return contains(axes.given_parameters, side); };
    if (info.can_mirror && !choice.all_gpus() &&
        std::ranges::none_of(std::array{"nx", "ny", "nz"}, is_given))
      mirrored = true;
  }
  const std::vector<CaseSpec> specs = expand_cases({request}, catalogue, choice.hardware());
  if (specs.size() > 1) {
    throw InputError(fmt::format(
        "simulate takes one value for each option, and these make {} cases", specs.size()));
  }
  CaseRun case_run = plan_case_run(spec_ = specs.at(0), catalogue, choice);
  if (case_run.live()) {
    device_ = open_device(case_run.device);
    // A snapshot in f64 and its file take about three times the buffers' memory, for each copy
    // shown.
    case_run.plan.host_bytes =
        std::max(case_run.plan.host_bytes, 3 * case_run.plan.buffer_bytes() * (mirrored ? 8 : 1));
    partition_by_memory({&case_run}, {static_cast<double>(host_available_bytes()),
                                      {{spec_.api, static_cast<double>(device_->free_bytes())}}});
  }
  if (!case_run.live())
    throw InputError(spec_.id + " cannot run: " + case_run.result.reason.value_or(""));
  load(find_workload(catalogue, spec_.workload), info, mirrored);
}

void Simulation::load(const Workload& workload, const SceneInfo& info, bool mirrored) {
  const Setup setup = spec_.setup_on(device_->info());
  const Plan plan = workload.plan(setup);
  step_flops_ = plan.flops;
  module_ = device_->load(device_->compiler().compile(plan.program));
  allocate_buffers(*device_, plan, buffers_);

  const std::unique_ptr<Problem> problem = workload.problem(setup);
  const std::unique_ptr<Instance> instance = problem->instantiate(setup, *module_, buffers_);
  instance->reset();
  if (const std::optional<Verification> verification = instance->verify();
      verification && !verification->passed())
    throw SimulationFault("the kernels give a wrong answer: " + verification->worst);

  scene_ = info.make(setup, *module_, buffers_, mirrored);
  scene_->rewind();
  device_->finish();
}

double Simulation::advance(std::int64_t steps) {
  const Stopwatch watch;
  for (std::int64_t i = 0; i < steps; ++i) {
    throw_if_interrupted();
    scene_->step();
    if (++done_ % steps_between_waits == 0) device_->finish();
  }
  device_->finish();
  return watch.elapsed_s();
}

Snapshot Simulation::snapshot() {
  Snapshot taken = scene_->snapshot();
  if (const auto seen = first_not_finite(taken)) throw_at_first_bad_step(*seen);
  last_finite_ = done_;
  taken.time = static_cast<double>(done_) * scene_->step_time;
  return taken;
}

void Simulation::throw_at_first_bad_step(const std::string& seen) {
  const std::int64_t last = done_;
  done_ = 0;
  scene_->rewind();
  advance(last_finite_);
  while (done_ < last) {
    advance(1);
    if (const auto first = first_not_finite(scene_->snapshot()))
      throw SimulationFault(fmt::format("stopped at step {}: {}", done_, *first));
  }
  throw SimulationFault(
      fmt::format("stopped between steps {} and {}: {}, which a second run did not repeat",
                  last_finite_, last, seen));
}

}  // namespace twinkern
