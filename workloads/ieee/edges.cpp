#include <fmt/core.h>

#include <cstring>
#include <limits>

#include "workloads/ieee/probes.hpp"
#include "workloads/reals.hpp"

namespace twinkern::ieee {
namespace {

using Four = std::array<std::int64_t, roundings>;

// From `base` on, floating-point numbers lie 4 apart. The four rounding probes lie at these offsets
// from `base`, or from -`base` for a negative offset: past the midpoint, past the midpoint below
// zero, a tie whose even neighbour is below, and a tie whose even neighbour is above.
constexpr Four offsets{3, -3, 2, 6};

template <class T>
constexpr std::int64_t base = std::int64_t{2} << std::numeric_limits<T>::digits;

template <class T>
std::int64_t signed_base(std::size_t k) {
  return offsets.at(k) < 0 ? -base<T> : base<T>;
}

/// Returns the name of the rounding mode that gives these results, or "" if no mode does.
template <class T>
std::string mode_of(std::span<const T> results) {
  const std::vector<std::pair<std::string, Four>> modes{{"nearest", {4, -4, 0, 8}},
                                                        {"zero", {0, 0, 0, 4}},
                                                        {"up", {4, 0, 4, 8}},
                                                        {"down", {0, -4, 0, 4}},
                                                        {"away", {4, -4, 4, 8}}};
  for (const auto& [name, rounded] : modes) {
    std::size_t k = 0;
    while (k < roundings && results[k] == static_cast<T>(signed_base<T>(k) + rounded.at(k))) ++k;
    if (k == roundings) return name;
  }
  return "";
}

template <class T>
bool is_poison(T value) {
  std::array<unsigned char, sizeof(T)> bytes{};
  std::memcpy(bytes.data(), &value, sizeof(T));
  return std::ranges::count(bytes, 0xff) == sizeof(T);
}

}  // namespace

template <class T>
std::vector<T> edge_inputs() {
  using Limits = std::numeric_limits<T>;
  std::vector<T> inputs{Limits::min() / 4,
                        Limits::min(),
                        Limits::max(),
                        1024,
                        0.25,
                        0,
                        1,
                        Limits::infinity(),
                        Limits::quiet_NaN(),
                        1 + Limits::epsilon(),
                        1 - Limits::epsilon(),
                        -1};
  for (std::size_t k = 0; k < roundings; ++k) inputs.push_back(static_cast<T>(signed_base<T>(k)));
  for (const std::int64_t offset : offsets) inputs.push_back(static_cast<T>(offset));
  return inputs;
}

template <class T>
std::vector<std::int64_t> whole_inputs() {
  std::vector<std::int64_t> inputs(roundings);
  for (std::size_t k = 0; k < roundings; ++k) inputs[k] = signed_base<T>(k) + offsets.at(k);
  return inputs;
}

template <class T>
void read_edges(const std::vector<T>& results, Findings& findings) {
  using Limits = std::numeric_limits<T>;
  const auto fault = [&](std::size_t at) {
    add_error(findings.verification, 1,
              [&] { return fmt::format("probe {} in {} gave {}", at, width_of<T>, results[at]); });
  };
  const auto note = [&](const char* name, const std::string& what) {
    findings.observed[fmt::format("{}_{}", width_of<T>, name)] = what;
  };
  const auto either = [&](const char* name, std::size_t at, T exact, const char* if_exact,
                          const char* if_zero) {
    if (results[at] != exact && results[at] != 0) fault(at);
    note(name, results[at] == exact ? if_exact : if_zero);
  };
  const auto whether = [&](const char* name, bool holds) { note(name, holds ? "yes" : "no"); };
  for (std::size_t at = 0; at < results.size(); ++at) {
    if (is_poison(results[at])) fault(at);
  }
  either("denormal_operands", 0, Limits::min() * 256, "kept", "flushed");
  either("denormal_results", 1, Limits::min() / 4, "kept", "flushed");
  whether("inf_from_1_over_0", results[2] == Limits::infinity());
  whether("inf_from_overflow", results[3] == Limits::infinity());
  whether("nan_from_inf_minus_inf", std::isnan(results[4]));
  whether("nan_from_inf_times_0", std::isnan(results[5]));
  whether("nan_differs_from_itself", results[6] == 1);
  whether("nan_loses_in_fmin", results[7] == 1);
  either("fma_contraction", 8, -Limits::epsilon() * Limits::epsilon(), "yes", "no");
  std::size_t at = 9;
  for (const char* name : {"rounding_of_sums", "rounding_of_casts"}) {
    Strings modes;
    for (std::size_t asked = 0; asked < 4; ++asked, at += roundings) {
      const std::string mode = mode_of(std::span(results).subspan(at, roundings));
      if (mode.empty()) fault(at);
      if (asked == 0 && at == 9) note("rounding_by_default", mode);
      add_unique(modes, mode);
    }
    note(name, modes == Strings{"nearest", "zero", "up", "down"} ? "all four" : join(modes, ", "));
  }
}

template std::vector<float> edge_inputs();
template std::vector<double> edge_inputs();
template std::vector<std::int64_t> whole_inputs<float>();
template std::vector<std::int64_t> whole_inputs<double>();
template void read_edges(const std::vector<float>&, Findings&);
template void read_edges(const std::vector<double>&, Findings&);

}  // namespace twinkern::ieee
