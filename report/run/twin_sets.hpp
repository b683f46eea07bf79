#pragma once

#include "report/run/index.hpp"

// The text tables, the CSV and the page all take from here which case is set against which, so that
// they cannot disagree about the reference or the fastest.
namespace twinkern {

/// A twin is one contender's case of a problem, with the case that its ratio is taken against.
struct Twin {
  const CaseResult* result = nullptr;
  const CaseResult* against = nullptr;  ///< This is null where the case is itself a reference.
  const Comparison* ratio = nullptr;    ///< It holds the time of `result` over that of `against`.
  /// The reference has no time for this problem, so the first contender with one takes its place.
  bool has_stand_in = false;
  /// This names `against` where the reference's label alone would not, and is otherwise empty.
  std::string against_name{};
  /// The intervals show the case to be faster than every other timed case of its set.
  bool is_fastest = false;

  /// Gives "reference" or "stand-in" for a case that others can be set against, and else "".
  [[nodiscard]] std::string role() const;
};

/// Sets the twins of one workload against the reference. Each case stands in exactly
/// one set, and each set is in the contenders' order.
std::vector<std::vector<Twin>> twin_sets(const Cases& cases, const ResultIndex& index);

/// Gives the twins of all the run's workloads that have a reference.
std::vector<Twin> all_twins(const ResultIndex& index);

/// Gives the case's compile settings, such as "arch sm_90".
Strings compile_labels_of(const CaseResult& result);

/// Tells whether the cases ran on different hardware, so that each time needs its device's name.
bool spans_devices(const Cases& cases);

}  // namespace twinkern
