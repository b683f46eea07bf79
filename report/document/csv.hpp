#pragma once

#include "core/results/results.hpp"
#include "report/document/document.hpp"

namespace twinkern {

/// Writes one line of RFC 4180, ended by a newline alone. An apostrophe goes before a field that a
/// spreadsheet would take for a formula.
std::string csv_line(const Strings& fields);

/// Writes one row for each case, with numbers in full. docs/reference/results.md describes the
/// columns.
std::string results_to_csv(const Results& results);

}  // namespace twinkern
