#pragma once

#include <fmt/format.h>

#include <iostream>
#include <string>

namespace twinkern {

/// A miss is only remembered for the exit status, so that every figure is still printed.
class Scorecard {
 public:
  void add(const std::string& figure, const std::string& target, bool met) {
    std::cout << fmt::format("{:<6}  {} (target: {})\n", met ? "met" : "MISSED", figure, target);
    missed_ = missed_ || !met;
  }
  [[nodiscard]] int exit_status() const { return missed_ ? 1 : 0; }

 private:
  bool missed_ = false;
};

}  // namespace twinkern
