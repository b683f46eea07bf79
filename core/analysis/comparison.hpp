#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/results/results.hpp"
#include "core/timing/rounds.hpp"

namespace twinkern {

/// Twins are the same case of two contenders, however the code of each is compiled.
bool are_twins(const CaseResult& a, const CaseResult& b);

/// Gives the cases of one group that are compared, as (a, b). Each is set against its twins of
/// every later contender, against its own contender's first case, and against the first setting of
/// its own variant, which for edited PTX is the original. Each contender's first case of each
/// variant is also set against each baseline.
std::vector<IndexPair> comparison_pairs(const std::vector<const CaseResult*>& group);

/// Their ratio has no verdict, since the hardware differs, and is worth showing all the same.
bool is_gpu_against_host(const CaseResult& a, const CaseResult& b);

/// Why times from these two devices can have no verdict, if so.
std::optional<std::string> why_not_comparable(const DeviceInfo& a, const DeviceInfo& b);

/// Whether `edited` runs a user's PTX, and `original` the code that this was made from.
bool is_edit_of(const CaseResult& edited, const CaseResult& original);

/// All comparisons among the cases that have a time.
std::vector<Comparison> compare_cases(const std::vector<CaseResult>& cases);

}  // namespace twinkern
