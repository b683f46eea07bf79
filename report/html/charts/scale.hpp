#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace twinkern::html {

enum class Unit : std::uint8_t { count, number, seconds, ratio, percent };

struct Tick {
  double value = 0;
  std::string label;
};

/// Maps values to places along an axis. It is logarithmic where they are positive and far apart.
class Scale {
 public:
  /// There must be at least one value, and all finite. Their range is laid from `from` to `to`.
  Scale(std::vector<double> values, Unit unit, double from, double to);

  [[nodiscard]] double operator()(double value) const;
  [[nodiscard]] const std::vector<Tick>& ticks() const { return ticks_; }
  [[nodiscard]] bool is_log() const { return is_log_; }

 private:
  [[nodiscard]] double warp(double value) const;
  [[nodiscard]] std::vector<double> even_ticks() const;
  [[nodiscard]] std::vector<double> decade_ticks() const;
  void keep_apart(const std::vector<double>& candidates, Unit unit);

  double low_ = 0;
  double high_ = 1;
  double from_;
  double to_;
  bool is_log_ = false;
  std::vector<Tick> ticks_;
};

}  // namespace twinkern::html
