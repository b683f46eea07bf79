#pragma once

#include "benchmarks/mutation/mistakes.hpp"
#include "pair_file/run/array.hpp"

namespace twinkern::mutation {

using Outputs = std::map<std::string, pair::Array>;

enum class Ending : std::uint8_t {
  unknown,  ///< Nothing was saved, and the results do not blame the kernel.
  saved,
  not_compiled,
  fault  ///< The kernel crashed, hung or overran a buffer.
};

struct SideRun {
  Ending ending = Ending::unknown;
  Outputs outputs{};
};

struct Run {
  int status = 0;
  std::string reason{};  ///< This is twinkern's first reason for a status other than 0.
  std::array<SideRun, 2> sides{};

  [[nodiscard]] bool has_both_outputs() const {
    return sides[0].ending == Ending::saved && sides[1].ending == Ending::saved;
  }
};

/// The benchmark runs the built program, so that it judges the verdicts that a user would get.
struct Program {
  Path path;
  double timeout_s = 0;
  Strings arguments{};

  [[nodiscard]] Run run_right(const Pair& pair, const std::string& precision) const;
  [[nodiscard]] Run run_mutant_in_f32(const Pair& pair, const Mistake& mistake) const;
  /// Only the mistaken side runs in f64, since the oracle needs no verdict there.
  [[nodiscard]] Run run_mutant_in_f64(const Pair& pair, const Mistake& mistake) const;
};

}  // namespace twinkern::mutation
