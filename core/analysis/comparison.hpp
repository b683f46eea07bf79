#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/results/results.hpp"
#include "core/timing/rounds.hpp"

namespace twinkern {

/// The same case in two APIs, however the code of each is made.
bool are_twins(const CaseResult& a, const CaseResult& b);

/// Which cases of one group are compared, as (a, b): each against its twins in a later API, against
/// the first case of its own API, and last against the first setting of its own variant. For edited
/// PTX, that is the original. The first case of each variant in each API is also set against each
/// baseline.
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
