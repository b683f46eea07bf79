#include "core/timing/rounds.hpp"

#include <algorithm>
#include <numeric>
#include <random>

#include "core/timing/statistics.hpp"

namespace twinkern {
namespace {

bool all_precise(const Rounds& rounds, const std::vector<std::vector<double>>& samples) {
  std::vector<bool> paired(rounds.cases);
  for (const auto& [a, b] : rounds.pairs) {
    if (!is_precise(paired_ratio(samples[a], samples[b]))) return false;
    paired[a] = paired[b] = true;
  }
  for (std::size_t i = 0; i < rounds.cases; ++i) {
    if (!paired[i] && !is_precise(estimate_median(samples[i]))) return false;
  }
  return true;
}

}  // namespace

std::vector<std::vector<double>> sample_in_rounds(const Rounds& rounds) {
  std::vector<std::vector<double>> samples(rounds.cases);
  std::vector<std::size_t> order(rounds.cases);
  std::iota(order.begin(), order.end(), 0);
  std::mt19937_64 generator(rounds.seed);
  for (std::size_t done = 1; done <= max_rounds; ++done) {
    std::shuffle(order.begin(), order.end(), generator);
    for (const std::size_t index : order) samples[index].push_back(rounds.sample_s(index));
    if (done < min_rounds) continue;
    if (rounds.out_of_time() || (done >= rounds.wanted_rounds && all_precise(rounds, samples)))
      break;
  }
  return samples;
}

}  // namespace twinkern
