#include "benchmarks/mutation/oracle.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>

namespace twinkern::mutation {
namespace {

using Values = std::vector<Wide>;

Values values_of(const Pair& pair, const Outputs& outputs, const std::string& name) {
  const pair::Array& array = outputs.at(name);
  Values values(array.size());
  for (std::size_t i = 0; i < values.size(); ++i) values[i] = array.at(i);
  if (!contains(pair.summed, name)) return values;
  return {std::accumulate(values.begin(), values.end(), Wide{0})};
}

Values errors_seen(const Pair& pair, const RightRuns& right, const std::string& name) {
  Values errors;
  for (std::size_t side = 0; side < pair.sides.size(); ++side) {
    const SideRun& other =
        pair.follows_precision ? right.f64.sides.at(side) : right.f32.sides.at(1 - side);
    const Values coarse = values_of(pair, right.f32.sides.at(side).outputs, name);
    const Values reference = values_of(pair, other.outputs, name);
    errors.resize(coarse.size());
    for (std::size_t i = 0; i < errors.size(); ++i)
      errors[i] = std::max(errors[i], std::abs(coarse[i] - reference.at(i)));
  }
  return errors;
}

}  // namespace

Change measure_change(const Pair& pair, const RightRuns& right, std::size_t side,
                      const Outputs& mutant) {
  const Outputs& original = (pair.follows_precision ? right.f64 : right.f32).sides.at(side).outputs;
  Change change;
  for (const auto& [name, coarse] : right.f32.sides.at(side).outputs) {
    const Values before = values_of(pair, original, name);
    const Values after = values_of(pair, mutant, name);
    const Values errors = errors_seen(pair, right, name);
    change.values += before.size();
    for (std::size_t i = 0; i < before.size(); ++i) {
      if (after.at(i) == before[i]) continue;
      const Wide size = std::isnan(after[i]) ? INFINITY : std::abs(after[i] - before[i]);
      const Wide ulp = ulp_of(coarse.number, before[i]);
      const auto roundings =
          static_cast<double>(is_real(coarse.number) ? size / std::max(errors[i], ulp) : INFINITY);
      if (roundings > rounding_multiple) ++change.beyond_rounding;
      if (roundings <= change.roundings) continue;
      change.place =
          contains(pair.summed, name) ? "the sum of " + name : fmt::format("{}[{}]", name, i);
      change.roundings = roundings;
      change.ulps = static_cast<double>(size / ulp);
    }
  }
  return change;
}

}  // namespace twinkern::mutation
