#include <fmt/core.h>

#include <algorithm>

#include "core/system/files.hpp"
#include "core/workload/option_values.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/contenders.hpp"

namespace twinkern {
namespace {

/// Removes, one at a time, each tuning parameter whose value `settle` would derive from the rest.
Setup without_followers(const Setup& setup, const WorkloadInfo& workload) {
  Setup stated = setup;
  for (const Parameter& parameter : workload.parameters) {
    if (!parameter.has_derived_default) continue;
    Setup fewer = stated;
    if (fewer.numbers.erase(parameter.name) == 0) continue;
    Setup usual = fewer;
    workload.settle(usual, false);
    if (usual.numbers == setup.numbers) stated = std::move(fewer);
  }
  return stated;
}

/// Returns the part of an id that the variant's parameters make, or the problem's where `variant`
/// is "".
std::string label_of(const Setup& setup, const WorkloadInfo& workload, const std::string& variant) {
  std::string label;
  for (const Parameter& parameter : workload.parameters) {
    if (parameter.variant != variant) continue;
    if (!parameter.words.empty()) {
      const std::string& word = setup.words.at(parameter.name);
      label += fmt::format("/{}={}", parameter.name,
                           parameter.inputs ? parameter.inputs->title(word) : word);
      continue;
    }
    if (!setup.numbers.contains(parameter.name)) continue;
    const std::vector value{setup.numbers.at(parameter.name)};
    // An id leaves out a tuning parameter at its default, so that the id survives a better default.
    if (variant.empty() || parameter.gpu_defaults != value || parameter.cpu_defaults != value)
      label += fmt::format("/{}={}", parameter.name, value[0]);
  }
  return label;
}

}  // namespace

CaseSpec named(CaseSpec spec, const WorkloadInfo& workload) {
  const Setup& setup = spec.setup;
  const std::string what = label_of(setup, workload, "") + "/precision=" + name_of(setup.precision);
  const std::string how = (spec.timer == Timer::automatic ? "" : "/timer=" + name_of(spec.timer)) +
                          (spec.cold ? "/cold" : "");
  std::string setting;
  if (setup.block != std::ranges::find(workload.variants, setup.variant, &Variant::name)->block)
    setting = "/block=" + format_dim(setup.block);
  setting += label_of(without_followers(setup, workload), workload, setup.variant);
  for (const auto& [name, value] : spec.compile_settings.labels())
    setting += fmt::format("/{}={}", name, value);
  if (workload.can_be_distributed) spec.ranks = static_cast<int>(setup.numbers.at("ranks"));
  for (const Parameter& parameter : workload.parameters) {
    if (!parameter.inputs) continue;
    const NamedInputs& inputs = *parameter.inputs;
    const std::string& word = setup.words.at(parameter.name);
    for (const auto& [name, fact] : inputs.facts(word)) spec.input_params[name] = fact;
    spec.input_params[parameter.name] = inputs.title(word);
  }
  spec.times_only = !workload.verifies;
  spec.group = workload.name + what + how;
  spec.id = fmt::format("{}/{}/{}{}{}{}", workload.name, setup.variant, spec.contender, what,
                        setting, how);
  return spec;
}

// The cases of a group differ only in their contender, block, tuning parameters and compile
// settings.
CaseSpec spec_of_stored(const CaseResult& stored, CaseSpec model, const WorkloadInfo& workload) {
  const auto text = [&](const std::string& name) {
    return stored.params.contains(name) ? format_value(stored.params.at(name)) : "";
  };
  model.compile_settings = {"", text("arch"), text("compiler"), text("options"), text("toolkit")};
  model.compile_settings.assembler = text("assembler");
  const std::string code = text("code");
  model.assign_to(find_contender(workload, code.empty() ? stored.contender : code));
  if (!code.empty()) model.cross_to(find_contender(workload, stored.contender));
  model.setup.block = text("block") == format_dim(own_blocks)
                          ? own_blocks
                          : parse_block(text("block"), workload.block_dimensions);
  for (auto& [name, value] : model.setup.numbers) {
    if (stored.params.contains(name)) value = parse_integer(text(name));
  }
  model.inspect = model.count_executed = model.explained = false;
  model.outputs_folder.clear();
  return named(std::move(model), workload);
}

CaseResult blank_result(const CaseSpec& spec) {
  CaseResult result;
  result.id = spec.id;
  result.workload = spec.workload;
  result.variant = spec.setup.variant;
  result.api = spec.library.empty() ? spec.api : spec.library;
  result.contender = spec.contender;
  result.contender_place = spec.contender_place;
  result.group = spec.group;
  result.seed = spec.setup.seed;
  result.params.insert(spec.setup.numbers.begin(), spec.setup.numbers.end());
  result.params.insert(spec.setup.words.begin(), spec.setup.words.end());
  if (spec.pair) result.pair = {.file = *spec.pair, .times_only = spec.times_only};
  result.params["precision"] = name_of(spec.setup.precision);
  if (spec.library.empty()) result.params["block"] = format_dim(spec.setup.block);
  for (const auto& [name, value] : spec.input_params) result.params[name] = value;
  if (spec.timer != Timer::automatic) result.params["timer"] = name_of(spec.timer);
  if (spec.cold) result.params["cache"] = "cold";
  for (const auto& [name, value] : spec.compile_settings.labels()) result.params[name] = value;
  if (const auto& ptx = spec.compile_settings.ptx)
    result.supplied = {ptx->path, content_hash(ptx->text)};
  if (const auto& earlier = spec.compile_settings.earlier) result.earlier_of = earlier->of;
  return result;
}

}  // namespace twinkern
