#pragma once

#include "core/analysis/changes.hpp"
#include "report/document/document.hpp"
#include "report/report.hpp"
#include "report/stored_code.hpp"

// These functions write what `compare` prints. docs/reference/results.md describes the JSON and
// CSV.
namespace twinkern {

struct CodeChange {
  std::optional<CodeSimilarity> ptx{};  ///< This is unset where it is not known.
  std::optional<CodeSimilarity> sass{};
  std::string problem{};      ///< This says why a file that the results name could not be read.
  bool lacks_folder = false;  ///< A run was stored without its PTX, which is no fault.
};

struct ComparedRuns {
  const StoredRun& before;
  const StoredRun& after;
  const Changes& changes;
  ListingReader reader;
};

std::string report_changes(const ComparedRuns& runs, const Style& style);

/// Says how many times were not judged, and which command can judge them.
std::string advice_on_unjudged(const Changes& changes, const StoredRun& before);

/// Gives one entry for each of the changes' cases, in their order.
std::vector<CodeChange> code_changes(const ComparedRuns& runs);
/// Adds the diffs of the first few changed kernels, with regressions ahead of the rest.
void add_code_diffs(Document& document, const ComparedRuns& runs,
                    const std::vector<CodeChange>& code);

std::string changes_to_json(const ComparedRuns& runs, const std::vector<CodeChange>& code);
std::string changes_to_csv(const ComparedRuns& runs, const std::vector<CodeChange>& code);

}  // namespace twinkern
