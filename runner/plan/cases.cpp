#include "runner/plan/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <unordered_set>

#include "backends/registry.hpp"
#include "core/util/group_by.hpp"
#include "core/workload/option_values.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/supplied_ptx.hpp"

namespace twinkern {
namespace {

/// Returns the product of the variant's parameters, or of the problem's where `variant` is "".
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

/// Fills in what does not depend on the contender.
CaseSpec common_case(const Axes& axes, const Setup& setup, Timer timer) {
  return {.id = "",
          .group = "",
          .workload = axes.workload.name,
          .api = "",
          .setup = setup,
          .timer = timer,
          .cold = axes.cold,
          .budget_s = axes.budget_s,
          .timeout_s = axes.timeout_s,
          .has_default_budget = axes.has_default_budget};
}

/// Blocks and compile settings do not affect a library, so a baseline is a single case.
CaseSpec baseline_case(const Axes& axes, const Variant& variant, const Setup& setup, Timer timer) {
  CaseSpec spec = common_case(axes, setup, timer);
  spec.contender = spec.library = variant.library;
  spec.api = api_under(variant.library);
  if (spec.api != host_api) spec.language = find_backend(spec.api).languages.at(0);
  return named(std::move(spec), axes.workload);
}

/// Setups that the workload's `settle` rejects are left out.
std::vector<Setup> setups_of(const Axes& axes, const Variant& variant, Setup problem) {
  const bool has_own_block = axes.blocks.empty() || !variant.library.empty();
  std::vector<Setup> setups;
  problem.variant = variant.name;
  problem.context.compute_units = axes.hardware.compute_units;
  problem.context.architecture = axes.hardware.architecture;
  for (const Dim3& block : has_own_block ? std::vector{variant.block} : axes.blocks) {
    problem.block = block;
    for (Setup& setup : points_of(axes, variant.name, problem)) {
      if (!axes.workload.settle || axes.workload.settle(setup, axes.hardware.is_gpu))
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
      CaseSpec spec = common_case(axes, setup, timer);
      spec.count_executed = axes.count_executed;
      spec.pair = axes.workload.pair;
      spec.outputs_folder = axes.outputs_folder;
      for (const Contender& contender : axes.contenders) {
        spec.assign_to(contender);
        for (const CompileSettings& compile_settings :
             axes.all_compile_settings.at(contender.label)) {
          spec.compile_settings = compile_settings;
          cases.push_back(named(spec, axes.workload));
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

/// Reading machine code is slow, so it is done only for a group in which settings are compared.
void mark_for_inspection(std::span<CaseSpec> group) {
  std::unordered_set<std::string> kinds;
  const bool has_settings = std::ranges::any_of(group, [&](const CaseSpec& spec) {
    return !spec.compile_settings.labels().empty() ||
           !kinds.insert(spec.api + '/' + spec.setup.variant).second;
  });
  for (CaseSpec& spec : group) spec.inspect = has_settings && spec.library.empty();
}

/// Throws InputError for a compile option that no contender uses. A study is exempt, since it may
/// give options for a language that the command line then leaves out.
void refuse_idle_options(const Request& request, const Axes& axes) {
  if (request.settings.contains("ptx") || !request.origin.empty()) return;
  for (const Language language : languages) {
    for (const std::string& option : compile_option_names(language)) {
      const auto takes_it = [&](const Contender& each) {
        return each.language == language && !each.is_ptx && !each.settings.contains(option);
      };
      if (!request.settings.contains(option) || std::ranges::any_of(axes.contenders, takes_it))
        continue;
      throw InputError(
          fmt::format("--{}: is for {}{}", option, language_title(language),
                      axes.workload.contenders.empty()
                          ? fmt::format(", which --{} leaves out",
                                        request.settings.contains("api") ? "api" : "contender")
                          : " source, and bears on none of these contenders"));
    }
  }
}

/// Ids that differ only in punctuation or capitals give one folder's name, and would overwrite each
/// other's saved outputs.
void separate_outputs(std::vector<CaseSpec>& cases) {
  std::unordered_set<std::string> taken;
  for (CaseSpec& spec : cases) {
    if (!spec.outputs_folder.empty() && !taken.insert(lower(file_stem(spec.id))).second)
      spec.outputs_folder = Path(spec.outputs_folder) / content_hash(spec.id).substr(0, 8);
  }
}

std::vector<Axes> read_all(const std::vector<Request>& requests, const Catalogue& catalogue,
                           const Hardware& hardware) {
  std::vector<Axes> all;
  double count = 0;
  for (const Request& request : requests) {
    count += all.emplace_back(read_axes(request, catalogue, hardware)).case_count();
    if (count <= max_cases) continue;
    throw InputError(fmt::format("{}{}the axes make {:.0f} cases, and the most is {}",
                                 request.origin, request.origin.empty() ? "" : ": ", count,
                                 max_cases));
  }
  return all;
}

}  // namespace

void validate_requests(const std::vector<Request>& requests, const Catalogue& catalogue) {
  const std::vector<Axes> all = read_all(requests, catalogue, {});
  for (std::size_t i = 0; i < all.size(); ++i) refuse_idle_options(requests[i], all[i]);
}

std::vector<CaseSpec> expand_cases(const std::vector<Request>& requests, const Catalogue& catalogue,
                                   const Hardware& hardware) {
  std::vector<CaseSpec> all;
  const std::vector<Axes> axes = read_all(requests, catalogue, hardware);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (requests[i].settings.contains("ptx")) {
      std::ranges::move(supplied_cases(requests[i], catalogue, hardware), std::back_inserter(all));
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
  separate_outputs(cases);
  return cases;
}

}  // namespace twinkern
