#pragma once

#include "report/run/index.hpp"

namespace twinkern {

enum class Standing : std::uint8_t { holds, in_part, does_not_hold, undecided, not_tested };
inline Strings enum_names(Standing /*tag*/) {
  return {"Holds", "Holds in part", "Does not hold", "Undecided", "Not tested"};
}

struct Ruling {
  Standing standing = Standing::not_tested;
  std::string evidence;
};

/// Tests whether a published finding holds for these results.
Ruling rule_on(const Finding& finding, const ResultIndex& index);

}  // namespace twinkern
