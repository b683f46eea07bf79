#pragma once

#include "core/analysis/changes.hpp"
#include "report/document/document.hpp"
#include "report/report.hpp"
#include "report/stored_code.hpp"

// What `compare` prints. docs/compare.md describes the JSON and CSV.
namespace twinkern {

struct CodeChange {
  std::optional<Likeness> ptx{};  ///< none where it is not known
  std::optional<Likeness> sass{};
  std::string problem{};  ///< with a file that the results name
};

struct ComparedRuns {
  const StoredRun& before;
  const StoredRun& after;
  const Changes& changes;
  ListingReader reader;
};

std::string report_changes(const ComparedRuns& runs, const Style& style);

// The parts, which stand in files of their own.

/// One for each of the changes' cases.
std::vector<CodeChange> code_changes(const ComparedRuns& runs);
/// The diffs of the first few, with regressions ahead of the rest.
void add_code_diffs(Document& document, const ComparedRuns& runs,
                    const std::vector<CodeChange>& code);

std::string changes_to_json(const ComparedRuns& runs, const std::vector<CodeChange>& code);
std::string changes_to_csv(const ComparedRuns& runs, const std::vector<CodeChange>& code);

}  // namespace twinkern
