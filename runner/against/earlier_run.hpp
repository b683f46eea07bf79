#pragma once

#include <unordered_map>

#include "runner/against/against_request.hpp"
#include "runner/against/earlier_headers.hpp"

namespace twinkern {

/// An EarlierRun turns the kernels in a result folder into cases that run beside today's.
class EarlierRun {
 public:
  /// Throws InputError where the results cannot be read, are of another target, or lie in the
  /// folder `output`.
  EarlierRun(const AgainstRequest& request, const std::string& target, const Path& output,
             const Catalogue& catalogue);

  /// Gives the cases, each followed by that of its earlier kernels where it has any. Throws
  /// InputError where the folder does not hold those as they were.
  std::vector<CaseSpec> with_earlier_cases(const std::vector<CaseSpec>& specs,
                                           const DeviceChoice& choice);

  /// Gives what is known before any case has run.
  [[nodiscard]] const Against& header() const { return header_; }

  /// Sets the code that an earlier case compiled to against the record of its own time. The case
  /// is skipped where that shows other kernels, and a change of compiler becomes a caution.
  void review(CaseResult& rerun, Results& results) const;

 private:
  std::optional<CaseSpec> earlier_case(const CaseSpec& now, const CaseResult* stored,
                                       const DeviceChoice& choice);
  [[nodiscard]] CaseSpec stored_spec(const CaseSpec& now, const CaseResult& stored) const;
  void skip(const CaseSpec& now, const std::string& reason);

  const Catalogue& catalogue_;
  WorkloadInfo workload_;
  StoredRun run_;
  EarlierHeaders headers_;
  Against header_;
  std::unordered_map<std::string, const CaseResult*> stored_by_earlier_id_;
};

}  // namespace twinkern
