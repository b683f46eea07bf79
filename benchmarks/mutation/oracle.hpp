#pragma once

#include "benchmarks/mutation/runs.hpp"

// The oracle reads only saved values, so that it does not depend on the rule that it judges.
namespace twinkern::mutation {

/// A change counts where it is more than this multiple of the rounding error seen at that value.
constexpr int rounding_multiple = 8;

/// A pair of fixed types has only the first of these runs, since it takes no precision.
struct RightRuns {
  Run f32{};
  Run f64{};
};

struct Change {
  std::size_t values = 0;
  std::size_t beyond_rounding = 0;  ///< This counts the values that moved too far.
  /// The fields below describe the value that changed by the largest multiple of its rounding
  /// error.
  std::string place{};
  double roundings = 0;
  double ulps = 0;
};

/// `mutant` holds one side's outputs in f64, or in the pair's fixed types. They are held against
/// the same side's right outputs in that precision.
///
/// The rounding error at a value is the larger of the two sides' |f32 - f64|, or with fixed types
/// the difference between the sides. It is at least an ulp of the type in which the f32 run stores
/// the value. An integer has none. Of partial sums only the total is looked at.
Change measure_change(const Pair& pair, const RightRuns& right, std::size_t side,
                      const Outputs& mutant);

}  // namespace twinkern::mutation
