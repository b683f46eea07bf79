#pragma once

#include "report/document/document.hpp"
#include "report/run/index.hpp"

// The parts of a run's report, in their order. Each adds nothing where it has nothing to say.
namespace twinkern {

/// The devices, their ceilings, and the tool.
Strings setting_of(const Results& results);

/// For each variant, the APIs side by side.
void add_api_tables(Document& document, const ResultIndex& index);

/// Within each API, every variant against the first of its group.
void add_variant_tables(Document& document, const ResultIndex& index);

/// Within each API and variant, every setting against the first, with its code and resources.
void add_setting_tables(Document& document, const ResultIndex& index);

/// For each workload that asks for it, all its cases in one table, with rates and observations.
void add_summaries(Document& document, const ResultIndex& index);

/// What other workloads, such as handshake, found out about the device.
void add_observations(Document& document, const ResultIndex& index);

/// Each baseline's time, and how fast the workload's own variants are beside it.
void add_baseline_tables(Document& document, const ResultIndex& index);
/// Where an iteration's time goes, for the cases that have timed operations.
void add_operation_tables(Document& document, const ResultIndex& index);

/// Split cases against one rank, and where their time goes.
void add_rank_tables(Document& document, const ResultIndex& index);
/// A model's figures for up to 4,096 GPUs, from those cases' costs.
void add_projections(Document& document, const ResultIndex& index);
/// The executed instructions of each case that has them.
void add_executions(Document& document, const ResultIndex& index);
/// Those of these cases, side by side.
Table execution_table(const Cases& cases);

/// A study's published times beside the measured ones, and its findings.
void add_publication(Document& document, const ResultIndex& index);

std::string describe_publication(const Publication& publication);
/// What the source says of a subject's times; nothing, where it says no more.
Document published_notes(const Publication& publication, const std::string& subject);
/// "fdtd matched, f64"
std::string subject_of(const PublishedTimes& times);
Table published_table(const Publication& publication, const std::string& subject,
                      const ResultIndex& index);

/// How to read the tables.
void add_notes(Document& document, const ResultIndex& index);
/// What was verified, what was not, and why cases have no time.
void add_verification(Document& document, const ResultIndex& index);

// These two are conclusions, and stand last.
void add_explanations(Document& document, const ResultIndex& index);
void add_tunings(Document& document, const ResultIndex& index);

/// From its heading to its conclusion.
Document explanation_document(const Explanation& explanation, const ResultIndex& index);
/// "generated code"
std::string part_name(Cause cause, const GapDecomposition& decomposition);

}  // namespace twinkern
