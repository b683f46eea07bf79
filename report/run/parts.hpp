#pragma once

#include "report/document/document.hpp"
#include "report/run/index.hpp"

// These functions write the parts of a run's report. Each adds nothing where it has nothing to say.
namespace twinkern {

/// Gives a line for each device, each set of ceilings, and the tool.
Strings describe_environment(const Results& results);

/// Adds a table for each variant, which sets its contenders against each other.
void add_contender_tables(Document& document, const Cases& all, const ResultIndex& index);
/// Tells whether one variant's cases are all of one contender, and are compared as its settings.
bool are_only_settings(const Cases& cases, const ResultIndex& index);
/// Gives each case of one variant a row, with its ratio to the reference.
Table reference_table(const Cases& cases, const ResultIndex& index);

/// Sets each variant against the first of its group, within each contender.
void add_variant_tables(Document& document, const ResultIndex& index);

/// Sets each setting against the first, with its code and resources, within each contender.
void add_setting_tables(Document& document, const ResultIndex& index);

/// Adds one table of all the cases of each workload that asks for a summary.
void add_summaries(Document& document, const ResultIndex& index);

/// Adds what workloads without a summary, such as handshake, found out about the device.
void add_observations(Document& document, const ResultIndex& index);

/// Adds each baseline's time, and the speed of the workload's own variants beside it.
void add_baseline_tables(Document& document, const ResultIndex& index);
/// Shows where an iteration's time goes, for the cases that have timed operations.
void add_operation_tables(Document& document, const ResultIndex& index);

/// Shows each kernel's part in an iteration of several.
void add_kernel_times(Document& document, const ResultIndex& index);

/// Sets distributed cases against one rank, and shows where their time goes.
void add_rank_tables(Document& document, const ResultIndex& index);
/// Adds a model's figures for up to 4,096 GPUs, from the costs of the distributed cases.
void add_projections(Document& document, const ResultIndex& index);
/// Adds the counts of executed instructions, for the cases that have them.
void add_executions(Document& document, const ResultIndex& index);
/// Gives each case a column of its executed instructions, operations and bytes.
Table execution_table(const Cases& cases);

/// Adds a study's published times beside the measured ones.
void add_publication(Document& document, const ResultIndex& index);
/// Says which of a study's published findings hold on this run.
void add_rulings(Document& document, const ResultIndex& index);

std::string describe_publication(const Publication& publication);
/// Gives the source's remarks on a subject's times, if it has any.
Document published_notes(const Publication& publication, const std::string& subject);
/// Names what was timed, as in "fdtd matched, f64".
std::string subject_of(const PublishedTimes& times);
Table published_table(const Publication& publication, const std::string& subject,
                      const ResultIndex& index);

/// Explains the columns and marks that this run's tables have.
void add_notes(Document& document, const ResultIndex& index);
/// Names the devices, the timer and the tables' marks in one paragraph.
void add_short_note(Document& document, const ResultIndex& index);
/// Says what was verified, and how closely.
void add_checked(Document& document, const ResultIndex& index);
/// Says what was verified, what was not, and why cases have no time.
void add_verification(Document& document, const ResultIndex& index);
/// These say why cases failed or were not verified, and why they were skipped. Unless `is_whole`,
/// they give only the first few reasons of each kind.
void add_failures(Document& document, const ResultIndex& index, bool is_whole);
void add_skipped(Document& document, const ResultIndex& index, bool is_whole);

/// Sets each case against its earlier kernels, where the run had --against.
void add_regressions(Document& document, const ResultIndex& index, bool with_legend);
/// Adds the same with its legend and its conclusion, as a section that stands by itself.
void add_against(Document& document, const ResultIndex& index);

/// Adds each explanation's conclusion, which is part of the answer.
void add_conclusions(Document& document, const ResultIndex& index);
void add_explanations(Document& document, const ResultIndex& index);
void add_tunings(Document& document, const ResultIndex& index);

/// The document's first block is its heading, which the page relies on.
Document explanation_document(const Explanation& explanation, const ResultIndex& index);
/// Adds the remedies with their patch, what else was tried, and the untested suspects.
void add_experiments(Document& document, const Explanation& explanation);
/// Adds a table of the heaviest lines for each kernel of each case that has a profile.
void add_profile_tables(Document& document, const Cases& cases, std::size_t most_lines,
                        const Strings& left_out = {});
/// Gives the cases that have a profile and belong to no explanation.
Cases profiled_alone(const ResultIndex& index);
/// The document's first block is its heading.
Document profile_document(const CaseResult& result);
/// Names the problem explained, and also the two contenders where the run may have others.
std::string explanation_subject(const Explanation& explanation, const ResultIndex& index);
/// Names a part of a gap for a reader, as in "generated code". `a` is the gap's first case.
std::string part_name(Cause cause, const GapDecomposition& decomposition, const CaseResult& a);

}  // namespace twinkern
