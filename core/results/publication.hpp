#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "core/util/enums.hpp"

namespace twinkern {

/// Picks cases: each key (`api`, `variant`, `workload` or a parameter) lists the values allowed.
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

/// A published claim, and how to test it on measured cases: `a` against `b`, among `where`.
struct Finding {
  std::string claim;
  FindingTest test = FindingTest::faster;
  Selector where;
  Selector a;
  Selector b;
  std::string kernel;  ///< for fewer_instructions
  Strings opcodes;     ///< for fewer_instructions: prefixes; none stands for all
  /// The least and the most: for `ratio`, of a's time over b's; for `gap`, of the longer over the
  /// shorter; for `rate`, of a's rate over b's; for `spread`, of the best rate over the worst; for
  /// `observed`, of the observation.
  std::vector<double> range;
  std::string observation;  ///< for observed
  Strings values;           ///< for observed, in place of a range
};

struct PublishedTimes {
  std::string workload;
  std::string variant;
  std::string api;
  std::string precision;
  std::vector<std::int64_t> sizes;
  std::vector<double> times_s;
  std::string note{};  ///< what else the source says of them
};

/// The experiment that a study repeats. Nothing in here was measured by twinkern.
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
