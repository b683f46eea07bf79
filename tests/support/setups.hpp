#pragma once

#include <algorithm>

#include "workloads/catalogue.hpp"

// The helpers here make a workload's cases without the runner.
namespace twinkern::test {

using Numbers = std::map<std::string, std::int64_t>;
using Words = std::map<std::string, std::string>;

/// Returns a small f32 case of a built-in workload. Parameters that are not given have their
/// defaults for a CPU.
inline Setup setup_of(const std::string& workload, const std::string& variant,
                      const Numbers& numbers, const Words& words = {}) {
  const WorkloadInfo info = find_workload(builtin_catalogue(), workload).info();
  Setup setup{variant, Precision::f32,
              std::ranges::find(info.variants, variant, &Variant::name)->block, numbers};
  setup.words = words;
  for (const Parameter& parameter : info.parameters) {
    if (!parameter.words.empty()) setup.words.try_emplace(parameter.name, parameter.words[0]);
    if (!parameter.cpu_defaults.empty())
      setup.numbers.try_emplace(parameter.name, parameter.cpu_defaults[0]);
  }
  if (info.settle) info.settle(setup, false);
  return setup;
}

struct Loaded {
  Loaded(Device& device, const Plan& plan)
      : module(device.load(device.compiler().compile(plan.program))) {
    allocate_buffers(device, plan, buffers);
  }

  std::unique_ptr<Module> module;
  Buffers buffers;
};

}  // namespace twinkern::test
