#include "runner/workbench.hpp"

#include "backends/registry.hpp"

namespace twinkern {

std::uint64_t Workbench::open(const DeviceInfo& info) {
  auto device = open_device(info);
  Station& station = stations_[info.api];
  station.instruments = std::make_unique<Instruments>(*device);
  station.device = std::move(device);
  return station.device->free_bytes();
}

Ceilings Workbench::ceilings(const std::string& api) {
  return measure_ceilings(*stations_.at(api).instruments);
}

void Workbench::pose(const CaseSpec& spec) {
  cases_.clear();
  for (auto& [api, station] : stations_) station.buffers.clear();
  if (problem_ && group_ == spec.group) return;
  problem_.reset();  // first, so that two references never stand side by side
  problem_ = find_workload(catalogue_, spec.workload).problem(spec.setup);
  group_ = spec.group;
}

Built Workbench::build(const CaseSpec& spec) {
  Station& station = stations_.at(spec.api);
  Device& device = *station.device;
  const Plan plan = find_workload(catalogue_, spec.workload).plan(spec.setup);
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
    if (!code.is_ptx && !station.listing_compiler) {
      station.listing_compiler = listing_compiler(built.language);
    }
    built.ptx = code.is_ptx ? code : station.listing_compiler->compile(plan.program);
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
