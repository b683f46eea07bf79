#include "runner/plan/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_set>

#include "core/util/group_by.hpp"
#include "core/workload/option_values.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/supplied_ptx.hpp"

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
        for (const CompileSettings& compile_settings : axes.all_compile_settings.at(api)) {
          cases.push_back(
              named({"", "", axes.workload.name, api, setup, timer, axes.cold, axes.budget_s,
                     axes.timeout_s, compile_settings, false, axes.count_executed, false,
                     axes.workload.pair, axes.outputs_folder},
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
    return !spec.compile_settings.labels().empty() ||
           !kinds.insert(spec.api + '/' + spec.setup.variant).second;
  });
  for (CaseSpec& spec : group) spec.inspect = has_settings && spec.library.empty();
}

/// A study may name them for the API that the command line then leaves out.
void refuse_idle_options(const Request& request, const Axes& axes) {
  for (const auto& [api, all_compile_settings] : axes.all_compile_settings) {
    if (contains(axes.apis, api) || request.settings.contains("ptx") || !request.origin.empty())
      continue;
    for (const std::string& option : compile_option_names(api)) {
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

}  // namespace twinkern
