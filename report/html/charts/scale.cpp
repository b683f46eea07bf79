#include "report/html/charts/scale.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace twinkern::html {
namespace {

constexpr std::size_t most_sizes_marked = 24;

/// A count gets a prefix only where that is exact, so 1048576 is "1Mi" and never "1.0M".
std::string count_label(double value) {
  using Prefix = std::pair<double, const char*>;
  constexpr std::array<Prefix, 5> prefixes{
      {{1e9, "G"}, {0x1p30, "Gi"}, {1e6, "M"}, {0x1p20, "Mi"}, {0x1p10, "Ki"}}};
  for (const auto& [size, name] : prefixes) {
    if (value >= std::max(size, 1e4) && std::fmod(value, size) == 0)
      return fmt::format("{:.0f}{}", value / size, name);
  }
  return fmt::format("{:.0f}", value);
}

std::string label_of(double value, Unit unit) {
  if (unit == Unit::count) return count_label(value);
  if (value == 0) return "0";
  if (unit == Unit::percent) return fmt::format("{:+g}%", value);
  if (unit != Unit::seconds) return fmt::format("{:g}", value);
  constexpr std::array units{"s", "ms", "µs", "ns"};
  std::size_t i = 0;
  for (; std::abs(value) < 0.9999 && i + 1 < units.size(); ++i) value *= 1000;
  return fmt::format("{:g} {}", value, units.at(i));
}

}  // namespace

Scale::Scale(std::vector<double> values, Unit unit, double from, double to) : from_(from), to_(to) {
  std::ranges::sort(values);
  values.erase(std::unique(values.begin(), values.end()), values.end());
  const double least = values.front();
  const double most = values.back();
  is_log_ = least > 0 && most >= 8 * least;
  if (unit == Unit::count && is_log_ && values.size() > 3) {
    // A sweep in equal steps is spread evenly by a linear axis.
    const auto is_first_step = [&](std::size_t i) {
      return values[i] - values[i - 1] == values[1] - values[0];
    };
    is_log_ = !is_first_step(2) || !is_first_step(values.size() - 1);
  }
  // Times in a narrow range are drawn from 0, so that a small gap looks small.
  const bool from_zero = unit == Unit::seconds && !is_log_ && least >= 0;
  low_ = from_zero ? 0 : warp(least);
  high_ = warp(most);
  const double margin = high_ > low_ ? (high_ - low_) * 0.06 : std::max(std::abs(low_), 1.0) / 2;
  low_ -= from_zero ? 0 : margin;
  high_ += margin;
  const bool marks_sizes = unit == Unit::count && values.size() <= most_sizes_marked;
  keep_apart(marks_sizes ? values : (is_log_ ? decade_ticks() : even_ticks()), unit);
}

double Scale::warp(double value) const { return is_log_ ? std::log10(value) : value; }

double Scale::operator()(double value) const {
  return from_ + (warp(value) - low_) / (high_ - low_) * (to_ - from_);
}

std::vector<double> Scale::even_ticks() const {
  const double rough = (high_ - low_) / 7;
  const double power = std::pow(10, std::floor(std::log10(rough)));
  double step = 10 * power;
  for (const double factor : {5.0, 2.0, 1.0})
    step = factor * power >= rough ? factor * power : step;
  std::vector<double> ticks;
  for (int i = 0; i < 8; ++i) {
    const double value = (std::ceil(low_ / step) + i) * step;
    if (value <= high_) ticks.push_back(value);
  }
  return ticks;
}

std::vector<double> Scale::decade_ticks() const {
  std::vector<double> ticks;
  for (auto power = static_cast<int>(std::floor(low_)); power <= high_; ++power) {
    for (const double factor : {1.0, 2.0, 5.0}) {
      const double value = factor * std::pow(10, power);
      if ((factor == 1 || high_ - low_ < 2.5) && warp(value) >= low_ && warp(value) <= high_)
        ticks.push_back(value);
    }
  }
  return ticks;
}

void Scale::keep_apart(const std::vector<double>& candidates, Unit unit) {
  const bool is_upright = to_ < from_;
  for (const double value : candidates) {
    if (unit == Unit::count && value != std::floor(value)) continue;
    Tick tick{value, label_of(value, unit)};
    if (!ticks_.empty()) {
      const auto letters = static_cast<double>(tick.label.size() + ticks_.back().label.size());
      const double room = std::abs((*this)(value) - (*this)(ticks_.back().value));
      if (room < (is_upright ? 16 : 3.3 * letters + 5)) continue;
    }
    ticks_.push_back(std::move(tick));
  }
}

}  // namespace twinkern::html
