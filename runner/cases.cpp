#include "runner/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_set>

#include "core/files.hpp"
#include "core/group_by.hpp"
#include "runner/axes.hpp"
#include "runner/supplied_ptx.hpp"
#include "runner/values.hpp"
#include "workloads/matrix/matrix.hpp"

namespace twinkern {
namespace {

/// The product of the parameters that belong to `variant`; to the problem, where that is "".
std::vector<Setup> points_of(const Axes& axes, const std::string& variant, const Setup& start) {
  std::vector<Setup> points{start};
  for (const Parameter& parameter : axes.workload.parameters) {
    if (parameter.variant != variant) continue;
    const std::string& name = parameter.name;
    std::vector<Setup> longer;
    for (const Setup& point : points) {
      if (parameter.words.empty()) {
        if (axes.numbers.at(name).empty()) longer.push_back(point);
        for (const std::int64_t value : axes.numbers.at(name))
          longer.emplace_back(point).numbers[name] = value;
      } else {
        for (const std::string& word : axes.words.at(name))
          longer.emplace_back(point).words[name] = word;
      }
    }
    points = std::move(longer);
  }
  return points;
}

/// Takes out, in turn, each tuning that `settle` would fill in alike from the rest.
Setup without_followers(const Setup& setup, const WorkloadInfo& workload) {
  Setup stated = setup;
  for (const Parameter& parameter : workload.parameters) {
    if (!parameter.follows) continue;
    Setup fewer = stated;
    if (fewer.numbers.erase(parameter.name) == 0) continue;
    Setup usual = fewer;
    workload.settle(usual, false);
    if (usual.numbers == setup.numbers) stated = std::move(fewer);
  }
  return stated;
}

/// The part of an id that the same parameters make.
std::string label_of(const Setup& setup, const WorkloadInfo& workload, const std::string& variant) {
  std::string label;
  for (const Parameter& parameter : workload.parameters) {
    if (parameter.variant != variant) continue;
    if (!parameter.words.empty()) {
      const std::string& word = setup.words.at(parameter.name);
      label +=
          fmt::format("/{}={}", parameter.name,
                      parameter.name == "matrix" && !workload.pair ? matrix_title(word) : word);
      continue;
    }
    if (!setup.numbers.contains(parameter.name)) continue;
    const std::vector value{setup.numbers.at(parameter.name)};
    // An id leaves out a tuning at its default, so that it outlasts a better default.
    if (variant.empty() || parameter.gpu_defaults != value || parameter.cpu_defaults != value)
      label += fmt::format("/{}={}", parameter.name, value[0]);
  }
  return label;
}

/// Blocks and recipes do not bear on a library, so a baseline is one case.
CaseSpec baseline_case(const Axes& axes, const Variant& variant, const Setup& setup, Timer timer) {
  return named({.id = "",
                .group = "",
                .workload = axes.workload.name,
                .api = api_under(variant.library),
                .setup = setup,
                .timer = timer,
                .cold = axes.cold,
                .budget_s = axes.budget_s,
                .timeout_s = axes.timeout_s,
                .library = variant.library},
               axes.workload);
}

/// The variant's settled points, for each block.
std::vector<Setup> setups_of(const Axes& axes, const Variant& variant, Setup problem) {
  const bool has_own_block = axes.blocks.empty() || !variant.library.empty();
  std::vector<Setup> setups;
  problem.variant = variant.name;
  for (const Dim3& block : has_own_block ? std::vector{variant.block} : axes.blocks) {
    problem.block = block;
    for (Setup& setup : points_of(axes, variant.name, problem)) {
      if (!axes.workload.settle || axes.workload.settle(setup, axes.on_gpu))
        setups.push_back(std::move(setup));
    }
  }
  return setups;
}

void add_group(const Axes& axes, const Setup& problem, Timer timer, std::vector<CaseSpec>& cases) {
  for (const Variant& variant : axes.variants) {
    for (const Setup& setup : setups_of(axes, variant, problem)) {
      if (!variant.library.empty()) {
        cases.push_back(baseline_case(axes, variant, setup, timer));
        continue;
      }
      for (const std::string& api : axes.apis) {
        for (const Recipe& recipe : axes.recipes.at(api)) {
          cases.push_back(named({"", "", axes.workload.name, api, setup, timer, axes.cold,
                                 axes.budget_s, axes.timeout_s, recipe, false, axes.count_executed,
                                 false, axes.workload.pair, axes.outputs_folder},
                                axes.workload));
        }
      }
    }
  }
}

void add_cases(const Axes& axes, std::vector<CaseSpec>& cases) {
  const std::size_t before = cases.size();
  for (const Precision precision : axes.precisions) {
    for (const Timer timer : axes.timers) {
      for (const Setup& problem :
           points_of(axes, "", {.variant = "", .precision = precision, .seed = axes.seed}))
        add_group(axes, problem, timer, cases);
    }
  }
  if (cases.size() > before) return;
  throw InputError(
      fmt::format("none of these variants goes with these parameters; see `twinkern list {}`",
                  axes.workload.name));
}

/// Machine code takes a while to read, and is wanted where settings are compared.
void mark_for_inspection(std::span<CaseSpec> group) {
  std::unordered_set<std::string> kinds;
  const bool has_settings = std::ranges::any_of(group, [&](const CaseSpec& spec) {
    return !spec.recipe.labels().empty() ||
           !kinds.insert(spec.api + '/' + spec.setup.variant).second;
  });
  for (CaseSpec& spec : group) spec.inspect = has_settings && spec.library.empty();
}

/// A study may name them for the API that the command line then leaves out.
void refuse_idle_options(const Request& request, const Axes& axes) {
  for (const auto& [api, recipes] : axes.recipes) {
    if (contains(axes.apis, api) || request.settings.contains("ptx") || !request.origin.empty())
      continue;
    for (const std::string& option : recipe_options(api)) {
      if (request.settings.contains(option))
        throw InputError(
            fmt::format("--{}: is for {}, which --api leaves out", option, api_title(api)));
    }
  }
}

std::vector<Axes> read_all(const std::vector<Request>& requests, const Catalogue& catalogue,
                           bool on_gpu) {
  std::vector<Axes> all;
  double count = 0;
  for (const Request& request : requests) {
    count += all.emplace_back(read_axes(request, catalogue, on_gpu)).case_count();
    if (count <= max_cases) continue;
    throw InputError(fmt::format("{}{}the axes make {:.0f} cases, and the most is {}",
                                 request.origin, request.origin.empty() ? "" : ": ", count,
                                 max_cases));
  }
  return all;
}

}  // namespace

void validate_requests(const std::vector<Request>& requests, const Catalogue& catalogue) {
  const std::vector<Axes> all = read_all(requests, catalogue, false);
  for (std::size_t i = 0; i < all.size(); ++i) refuse_idle_options(requests[i], all[i]);
}

std::vector<CaseSpec> expand_cases(const std::vector<Request>& requests, const Catalogue& catalogue,
                                   bool on_gpu) {
  std::vector<CaseSpec> all;
  const std::vector<Axes> axes = read_all(requests, catalogue, on_gpu);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (requests[i].settings.contains("ptx")) {
      std::ranges::move(supplied_cases(requests[i], catalogue, on_gpu), std::back_inserter(all));
    } else {
      with_origin(requests[i].origin, [&] { add_cases(axes[i], all); });
    }
  }
  // Runs of a study may overlap, and may add to each other's groups.
  std::vector<CaseSpec> cases;
  std::unordered_set<std::string> seen;
  for (std::vector<CaseSpec>& group : group_by(std::move(all), &CaseSpec::group)) {
    const std::uint64_t seed = group[0].setup.seed;
    const auto words = group[0].setup.words;
    const std::size_t first = cases.size();
    for (CaseSpec& spec : group) {
      if (spec.setup.seed != seed) {
        throw InputError("two runs give " + spec.group + " different seeds; its cases share one");
      }
      if (spec.setup.words != words)
        throw InputError("two runs give " + spec.group + " different files; rename one");
      if (seen.insert(spec.id).second) cases.push_back(std::move(spec));
    }
    mark_for_inspection(std::span(cases).subspan(first));
  }
  return cases;
}

CaseSpec named(CaseSpec spec, const WorkloadInfo& workload) {
  const Setup& setup = spec.setup;
  const std::string what = label_of(setup, workload, "") + "/precision=" + name_of(setup.precision);
  const std::string how = (spec.timer == Timer::automatic ? "" : "/timer=" + name_of(spec.timer)) +
                          (spec.cold ? "/cold" : "");
  std::string setting;
  if (setup.block != std::ranges::find(workload.variants, setup.variant, &Variant::name)->block)
    setting = "/block=" + format_dim(setup.block);
  setting += label_of(without_followers(setup, workload), workload, setup.variant);
  for (const auto& [name, value] : spec.recipe.labels())
    setting += fmt::format("/{}={}", name, value);
  if (workload.splits) spec.ranks = static_cast<int>(setup.numbers.at("ranks"));
  spec.group = workload.name + what + how;
  spec.id = fmt::format("{}/{}/{}{}{}{}", workload.name, setup.variant,
                        spec.library.empty() ? spec.api : spec.library, what, setting, how);
  return spec;
}

CaseResult blank_result(const CaseSpec& spec) {
  CaseResult result;
  result.id = spec.id;
  result.workload = spec.workload;
  result.variant = spec.setup.variant;
  result.api = spec.library.empty() ? spec.api : spec.library;
  result.group = spec.group;
  result.seed = spec.setup.seed;
  result.params.insert(spec.setup.numbers.begin(), spec.setup.numbers.end());
  result.params.insert(spec.setup.words.begin(), spec.setup.words.end());
  if (spec.pair) result.pair = {*spec.pair};
  result.params["precision"] = name_of(spec.setup.precision);
  if (spec.library.empty()) result.params["block"] = format_dim(spec.setup.block);
  if (const auto matrix = spec.setup.words.find("matrix");
      matrix != spec.setup.words.end() && !spec.pair) {
    result.params["matrix"] = matrix_title(matrix->second);
    result.params["entries"] = shape_of(matrix->second).entries;
  }
  if (spec.timer != Timer::automatic) result.params["timer"] = name_of(spec.timer);
  if (spec.cold) result.params["cache"] = "cold";
  for (const auto& [name, value] : spec.recipe.labels()) result.params[name] = value;
  if (const auto& ptx = spec.recipe.ptx) result.supplied = {ptx->path, content_hash(ptx->text)};
  return result;
}

}  // namespace twinkern
