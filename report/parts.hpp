#pragma once

#include "report/document.hpp"
#include "report/index.hpp"

// The parts of a run's report, in their order. Each adds nothing where it has nothing to say.
namespace twinkern {

/// For each variant, the APIs side by side.
void add_api_tables(Document& document, const ResultIndex& index);

/// Within each API, every case against the first of its group.
void add_variant_tables(Document& document, const ResultIndex& index);

/// A study's published times beside the measured ones, and its findings.
void add_publication(Document& document, const ResultIndex& index);

/// How to read the tables, what was verified, and why cases have no time.
void add_notes(Document& document, const ResultIndex& index);

}  // namespace twinkern
