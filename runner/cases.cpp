#include "runner/cases.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <unordered_set>

#include "core/group_by.hpp"
#include "runner/axes.hpp"
#include "runner/values.hpp"

namespace twinkern {
namespace {

/// Numbers for some of the parameters, and the part of an id that they make.
struct Point {
  std::map<std::string, std::int64_t> numbers{};
  std::string label{};
};

/// The product of the parameters that belong to `variant`; to the problem, where that is "".
std::vector<Point> points_of(const Axes& axes, const std::string& variant) {
  std::vector<Point> points(1);
  for (const Parameter& parameter : axes.workload.parameters) {
    if (parameter.variant != variant) continue;
    std::vector<Point> longer;
    for (const Point& point : points) {
      for (const std::int64_t value : axes.numbers.at(parameter.name)) {
        Point& next = longer.emplace_back(point);
        next.numbers[parameter.name] = value;
        // An id leaves out a tuning at its default, so that it outlasts a better default.
        const bool usual = !variant.empty() && parameter.gpu_defaults == std::vector{value} &&
                           parameter.cpu_defaults == std::vector{value};
        if (!usual) next.label += fmt::format("/{}={}", parameter.name, value);
      }
    }
    points = std::move(longer);
  }
  return points;
}

void add_group(const Axes& axes, const Point& problem, Precision precision, Timer timer,
               std::vector<CaseSpec>& cases) {
  const std::string& workload = axes.workload.name;
  const std::string what = problem.label + "/precision=" + name_of(precision);
  const std::string how =
      (timer == Timer::automatic ? "" : "/timer=" + name_of(timer)) + (axes.cold ? "/cold" : "");
  const std::string group = fmt::format("{}{}{}", workload, what, how);
  for (const Variant& variant : axes.variants) {
    for (const Dim3& block : axes.blocks.empty() ? std::vector{variant.block} : axes.blocks) {
      const std::string shape = block == variant.block ? "" : "/block=" + format_dim(block);
      for (Point tuning : points_of(axes, variant.name)) {
        tuning.numbers.insert(problem.numbers.begin(), problem.numbers.end());
        for (const std::string& api : axes.apis) {
          cases.push_back({fmt::format("{}/{}/{}{}{}{}{}", workload, variant.name, api, what, shape,
                                       tuning.label, how),
                           group,
                           workload,
                           api,
                           {variant.name, precision, block, tuning.numbers, axes.seed},
                           timer,
                           axes.cold,
                           axes.budget_s,
                           axes.timeout_s});
        }
      }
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
  read_all(requests, catalogue, false);
}

std::vector<CaseSpec> expand_cases(const std::vector<Request>& requests, const Catalogue& catalogue,
                                   bool on_gpu) {
  std::vector<CaseSpec> all;
  for (const Axes& axes : read_all(requests, catalogue, on_gpu)) {
    for (const Precision precision : axes.precisions) {
      for (const Timer timer : axes.timers) {
        for (const Point& problem : points_of(axes, ""))
          add_group(axes, problem, precision, timer, all);
      }
    }
  }
  // Runs of a study may overlap, and may add to each other's groups.
  std::vector<CaseSpec> cases;
  std::unordered_set<std::string> seen;
  for (std::vector<CaseSpec>& group : group_by(std::move(all), &CaseSpec::group)) {
    const std::uint64_t seed = group[0].setup.seed;
    for (CaseSpec& spec : group) {
      if (spec.setup.seed != seed) {
        throw InputError("two runs give " + spec.group + " different seeds; its cases share one");
      }
      if (seen.insert(spec.id).second) cases.push_back(std::move(spec));
    }
  }
  return cases;
}

CaseResult blank_result(const CaseSpec& spec) {
  CaseResult result;
  result.id = spec.id;
  result.workload = spec.workload;
  result.variant = spec.setup.variant;
  result.api = spec.api;
  result.group = spec.group;
  result.seed = spec.setup.seed;
  result.params.insert(spec.setup.numbers.begin(), spec.setup.numbers.end());
  result.params["precision"] = name_of(spec.setup.precision);
  result.params["block"] = format_dim(spec.setup.block);
  if (spec.timer != Timer::automatic) result.params["timer"] = name_of(spec.timer);
  if (spec.cold) result.params["cache"] = "cold";
  return result;
}

}  // namespace twinkern
