#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/util/enums.hpp"

namespace twinkern {

/// A Selector picks cases. Each key (`api`, `contender`, `variant`, `workload` or a parameter)
/// lists the values that are allowed.
using Selector = std::map<std::string, Strings>;

enum class FindingTest : std::uint8_t {
  faster,
  not_always_faster,
  verified,
  fewer_instructions,
  ratio,
  gap,
  rate,
  spread,
  observed
};
inline Strings enum_names(FindingTest /*tag*/) {
  return {"faster", "not-always-faster", "verified", "fewer-instructions", "ratio", "gap", "rate",
          "spread", "observed"};
}

/// A Finding is a published claim with a test of it. The test compares the measured cases `a` with
/// `b`, among those that `where` selects.
struct Finding {
  std::string claim;
  FindingTest test = FindingTest::faster;
  Selector where;
  Selector a;
  Selector b;
  std::string kernel;  ///< Only the test `fewer_instructions` reads the kernel.
  /// The test `fewer_instructions` counts the opcodes with these prefixes, or all if there is none.
  Strings opcodes;
  /// The range holds the least and the most that pass. For `ratio` it bounds a's time over b's; for
  /// `gap`, the longer time over the shorter; for `rate`, a's rate over b's; for `spread`, the best
  /// rate over the worst; and for `observed`, the observation.
  std::vector<double> range;
  std::string observation;  ///< Only the test `observed` reads the observation.
  Strings values;           ///< The test `observed` may list values in place of a range.
};

struct PublishedTimes {
  std::string workload;
  std::string variant;
  std::string api;
  std::string precision;
  std::vector<std::int64_t> sizes;
  std::vector<double> times_s;
  std::string note{};  ///< The note holds whatever else the source says of the times.
};

/// A Publication is the experiment that a study repeats. None of it was measured by twinkern.
struct Publication {
  std::string source;
  std::string hardware;
  std::vector<PublishedTimes> times;
  std::vector<Finding> findings;
};

struct StudyInfo {
  std::string title;
  std::optional<Publication> published;
};

}  // namespace twinkern
