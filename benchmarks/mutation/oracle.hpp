#pragma once

#include "benchmarks/mutation/runs.hpp"

// Whether a mutant changes an output by more than rounding, from saved values alone.
namespace twinkern::mutation {

/// A change counts where it is more than so many times the rounding error seen at that value.
constexpr int rounding_multiple = 8;

/// The runs of a right pair. One of fixed types has only the first.
struct RightRuns {
  Run f32{};
  Run f64{};
};

struct Change {
  std::size_t values = 0;
  std::size_t beyond_rounding = 0;  ///< the values whose change counts
  /// At the value where the change is the largest multiple of the rounding error.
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
