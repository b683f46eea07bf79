#include "core/results/stored_run.hpp"

#include <fmt/core.h>

#include <cmath>

namespace twinkern {
namespace {

bool is_interval(double low, double middle, double high) {
  return low > 0 && low <= middle && middle <= high && std::isfinite(high);
}

/// Charts and verdicts rely on more than `results_from_json` requires. Gives the first such rule
/// that the results break.
std::optional<std::string> find_damage(const Results& results) {
  for (const CaseResult& result : results.cases) {
    const auto& time = result.time;
    if (time && !is_interval(time->low_s, time->median_s, time->high_s))
      return "the time of the case " + result.id + " is not within its interval";
  }
  for (const Comparison& each : results.comparisons) {
    if (!is_interval(each.low, each.ratio, each.high))
      return fmt::format("the ratio of {} to {} is not within its interval", each.a, each.b);
  }
  for (const Tuning& tuning : results.tunings) {
    for (const Candidate& each : tuning.tried) {
      if (each.params.size() != tuning.tried[0].params.size())
        return "the settings tried from " + tuning.start + " have different parameters";
    }
  }
  if (!results.study || !results.study->published) return std::nullopt;
  for (const PublishedTimes& times : results.study->published->times) {
    if (times.sizes.size() != times.times_s.size())
      return "the published times of " + times.workload + " do not fit their sizes";
  }
  return std::nullopt;
}

}  // namespace

Path StoredRun::locate(const std::string& name) const {
  const auto require_within = [&](const Path& relative) {
    if (relative.has_parent_path() &&
        contains({"source", "ptx", "crossed", "sass", "earlier"}, relative.begin()->string()))
      return;
    throw InputError(name + " was not read: it lies outside the code of the result folder");
  };
  require_within(Path(name).lexically_normal());
  std::error_code error;
  const Path real = canonical(folder() / name, error);
  if (error || !is_regular_file(real, error))
    throw InputError(name + " is missing from the result folder");
  require_within(real.lexically_relative(canonical(folder(), error)));
  return real;
}

StoredRun load_run(const Path& path) {
  std::error_code ignored;
  const Path file = is_directory(path, ignored) ? path / "results.json" : path;
  if (file.extension() == ".toml")
    throw InputError(fmt::format("{0} holds no results; make them with: twinkern run {0} -o FOLDER",
                                 shell_word(file.string())));
  StoredRun run{results_from_json(read_file(file), file), file};
  if (const auto damage = find_damage(run.results))
    throw InputError(fmt::format("{} is damaged: {}", file.string(), *damage));
  return run;
}

}  // namespace twinkern
