#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/results.hpp"
#include "core/rounds.hpp"

namespace twinkern {

/// The same case in two APIs.
bool are_twins(const CaseResult& a, const CaseResult& b);

/// Which cases of one group are compared, as (a, b): each against its twin in a later API, and
/// each against the first case of its own API.
std::vector<IndexPair> comparison_pairs(const std::vector<const CaseResult*>& group);

/// Why times from these two devices can have no verdict, if so.
std::optional<std::string> why_not_comparable(const DeviceInfo& a, const DeviceInfo& b);

/// All comparisons among the cases that have a time.
std::vector<Comparison> compare_cases(const std::vector<CaseResult>& cases);

}  // namespace twinkern
