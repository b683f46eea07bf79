#pragma once

#include "benchmarks/mutation/oracle.hpp"

namespace twinkern::mutation {

struct RightVerdict {
  std::string pair;
  std::string precision;
  int status = 0;
  std::string reason{};
  bool fails_old_rule = false;
};

enum class Effect : std::uint8_t { not_compiled, unknown, within_rounding, changed, fault };

/// Both rules judge a mutant in f32, where rounding is most likely to hide a mistake.
struct MutantVerdict {
  std::string pair{};
  std::string kind{};
  std::string description{};
  Effect effect = Effect::not_compiled;
  Change change{};
  int status = 0;
  std::string reason{};
  bool fails_old_rule = false;
};

RightVerdict judge_right(const Pair& pair, const std::string& precision, const Run& run);
MutantVerdict judge_mutant(const Program& program, const Pair& pair, const RightRuns& right,
                           const Mistake& mistake);

}  // namespace twinkern::mutation
