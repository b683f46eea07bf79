#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/results/results.hpp"
#include "core/timing/rounds.hpp"

namespace twinkern {

/// Twins are the same case of two contenders, however the code of each is compiled. The only
/// twin of a case of earlier kernels is today's case.
bool are_twins(const CaseResult& a, const CaseResult& b);
/// Twins have the same key, whatever their compile settings.
std::string twin_key(const CaseResult& result);

/// Gives the cases of one group that are compared, as (a, b). A case is compared with its twins of
/// every later contender, with its own contender's first case, and with the first setting of its
/// own variant, which for edited PTX is the original. Each contender's first case of each variant
/// is also compared with each baseline. Earlier kernels are compared only with today's, as `b`.
std::vector<IndexPair> comparison_pairs(const std::vector<const CaseResult*>& group);

/// The ratio of a GPU's time to a host baseline's has no verdict, since the hardware differs, but
/// reports show it all the same.
bool is_gpu_against_host(const CaseResult& a, const CaseResult& b);

/// Gives the reason why times from the two devices can have no verdict, or nothing where they can.
std::optional<std::string> why_not_comparable(const DeviceInfo& a, const DeviceInfo& b);

/// Tells whether `edited` runs a user's PTX, and `original` the code that the PTX was made from.
bool is_edit_of(const CaseResult& edited, const CaseResult& original);

/// Only the cases whose status is `ok` are compared, since no others have a time.
std::vector<Comparison> compare_cases(const std::vector<CaseResult>& cases);

}  // namespace twinkern
