#include "runner/workbench.hpp"

#include "backends/ptx_compilers.hpp"
#include "backends/registry.hpp"
#include "core/files.hpp"
#include "core/placements.hpp"

namespace twinkern {

namespace {

/// What a further placement must leave free: room for its buffers and the cache flush.
constexpr std::uint64_t spare_bytes = std::uint64_t{1} << 30U;

}  // namespace

Workbench::Station::Station(const DeviceInfo& info)
    : device(open_device(info)), instruments(std::make_unique<Instruments>(*device)) {}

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
      program.path.empty() ? order.source : plain_text(read_file(program.path));
  const Compiler* own = nullptr;
  if (order.gpu) {
    open(*order.gpu);
    own = &placements_[0].at(order.gpu->api).device->compiler();
  }
  return compile_to_ptx(program, order.language, order.compiler, own);
}

bool Workbench::next_placement() {
  cases_.clear();
  if (placement_ + 1 == placements_.size()) {
    Stations stations;
    try {
      for (const auto& [api, first] : placements_[0]) {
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

void Workbench::pose(const CaseSpec& spec) {
  cases_.clear();
  placement_ = 0;
  for (Stations& stations : placements_) {
    for (auto& [api, station] : stations) station.buffers.clear();
  }
  if (problem_ && group_ == spec.group) return;
  problem_.reset();  // first, so that two references never stand side by side
  problem_ = find_workload(catalogue_, spec.workload).problem(spec.setup);
  group_ = spec.group;
}

Built Workbench::build(const CaseSpec& spec) {
  Station& station = placements_[placement_].at(spec.api);
  Device& device = *station.device;
  const Plan plan = find_workload(catalogue_, spec.workload).plan(spec.setup);
  // The other contexts hold memory that a large case may need.
  if (!placement_matters(device.info(), plan.buffer_bytes())) placements_.resize(placement_ + 1);
  const Code code = device.compiler().compile(plan.program);

  Case ready;
  ready.device = &device;
  ready.module = device.load(code);
  allocate_buffers(device, plan, station.buffers);
  ready.instance = problem_->instantiate(spec.setup, *ready.module, station.buffers);
  ready.sampler = std::make_unique<Sampler>(*station.instruments, *ready.instance, plan, spec.cold);
  cases_.emplace(spec.id, std::move(ready));

  Built built{{code.producer, code.options}, device.compiler().language(), {}, code.is_ptx, {}};
  try {
    std::unique_ptr<Compiler>& lister = listing_compilers_[built.language];
    if (!code.is_ptx && !lister) lister = listing_compiler(built.language);
    built.ptx = code.is_ptx ? code : lister->compile(plan.program);
  } catch (const Unsupported& error) {
    built.no_ptx_reason = error.what();
  } catch (const CompileError& error) {
    built.no_ptx_reason = error.what();
  }
  return built;
}

void Workbench::reset(const std::string& id) {
  const Case& ready = cases_.at(id);
  ready.instance->reset();
  ready.device->finish();
}

std::optional<Check> Workbench::verify(const std::string& id) {
  reset(id);
  const Case& ready = cases_.at(id);
  auto check = ready.instance->verify();
  ready.device->finish();  // a fault must surface in this case's own call
  return check;
}

}  // namespace twinkern
