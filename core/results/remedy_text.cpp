#include "core/results/remedy_text.hpp"

#include <fmt/core.h>

#include <cmath>

#include "core/system/files.hpp"

namespace twinkern {

std::string format_gap(double gap) {
  // Adding 0 turns a negative zero into a plain one.
  const double percent = std::round(1000 * gap) / 10 + 0.0;
  return fmt::format("{:.{}f}%", percent, std::abs(percent) < 10 ? 1 : 0);
}

std::string format_share(double share) {
  return fmt::format("{:.0f}%", share < 1 ? std::min(100 * share, 99.0) : 100 * share);
}

std::string short_place(const SourceCause& cause) {
  constexpr std::size_t most_lines = 5;
  Strings numbers;
  for (const std::uint64_t line : cause.lines) numbers.push_back(std::to_string(line));
  if (numbers.size() > most_lines) {
    numbers.resize(most_lines - 1);
    numbers.emplace_back("...");
  }
  std::string place = Path(cause.file).filename().string() + ':' + join(numbers, ",");
  if (cause.elsewhere.empty()) return place;
  const std::string& next = cause.elsewhere[0];
  return fmt::format("{} and {}{}", place,
                     Path(next.substr(0, next.rfind(':'))).filename().string(),
                     cause.elsewhere.size() > 1 ? " and others" : "");
}

std::string gap_after_text(const Trial& trial) {
  return fmt::format("{} ({} to {})", format_gap(trial.gap_after.median),
                     format_gap(trial.gap_after.low), format_gap(trial.gap_after.high));
}

std::string trial_text(const Trial& trial) {
  const std::string gap =
      fmt::format("{}the gap goes from {} to {}", trial.other_side_gain ? "on both sides, " : "",
                  format_gap(trial.gap_before), gap_after_text(trial));
  if (trial.same_output) return gap + ", with the same output.";
  return fmt::format("{}. A trade: {}, {}.", gap, output_change_text(trial),
                     trial.verified ? "which verification allows" : "and it is not verified");
}

std::string output_change_text(const Trial& trial) {
  return fmt::format("{} {:.1e}",
                     trial.has_reference ? "outputs differ, with an error of" : "outputs change by",
                     trial.error);
}

}  // namespace twinkern
