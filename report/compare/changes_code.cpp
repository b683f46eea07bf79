#include <fmt/core.h>

#include <set>

#include "report/compare/changes_report.hpp"
#include "report/ptx/parts.hpp"
#include "report/run/index.hpp"

namespace twinkern {
namespace {

constexpr std::size_t most_diffs = 3;

/// Calls `use` with the diff of the case's old and new PTX. Throws InputError where either cannot
/// be read.
void with_diff(const ComparedRuns& runs, const CaseChange& change,
               const std::function<void(const ptx::ModuleDiff&)>& use) {
  StoredCode before = load_code(runs.before, *change.before, runs.reader);
  StoredCode after = load_code(runs.after, *change.after, runs.reader);
  if (!before.listing) throw InputError(before.no_ptx);
  if (!after.listing) throw InputError(after.no_ptx);
  before.listing->path = ptx_file(*change.before);
  after.listing->path = ptx_file(*change.after);
  before.listing->assembly.reset();
  after.listing->assembly.reset();
  use(ptx::ModuleDiff(*before.listing, *after.listing, {"old", "new"}));
}

std::optional<CodeSimilarity> sass_change(const CaseResult& a, const CaseResult& b) {
  if (a.kernels.empty() || a.kernels.size() != b.kernels.size()) return std::nullopt;
  bool same = true;
  for (std::size_t i = 0; i < a.kernels.size(); ++i) {
    const auto& x = a.kernels[i].sass;
    const auto& y = b.kernels[i].sass;
    if (!x || !y || !x->is_comparable_with(*y)) return std::nullopt;
    same = same && x->architecture == y->architecture && x->hash == y->hash;
  }
  return same ? CodeSimilarity::identical : CodeSimilarity::different;
}

/// Unequal counts of opcodes prove without any file that the PTX differs.
bool counts_differ(const CaseResult& a, const CaseResult& b) {
  const auto are_counted = [](const CaseResult& result) {
    return std::ranges::all_of(
        result.kernels, [](const KernelRecord& each) { return each.instructions.has_value(); });
  };
  return are_counted(a) && are_counted(b) &&
         !std::ranges::equal(a.kernels, b.kernels, {}, &KernelRecord::opcodes,
                             &KernelRecord::opcodes);
}

CodeSimilarity likeness_of(const ptx::ModuleDiff& diff) {
  if (std::ranges::any_of(diff.functions, [](const auto& each) { return each.ptx.differs(); }))
    return CodeSimilarity::different;
  for (const ptx::Row& row : diff.outside.rows) {
    for (const int side : {0, 1}) {
      if (row.change == ptx::Change::same || row.lines[side] == ptx::none) continue;
      const std::string_view word = diff.outside.routines[side]->lines[row.lines[side]].opcode();
      if (word != ".version" && word != ".target") return CodeSimilarity::different;
    }
  }
  return diff.listings[0]->module.target == diff.listings[1]->module.target
             ? CodeSimilarity::identical
             : CodeSimilarity::other_target;
}

/// Judges the PTX from results.json alone. Equal counts prove nothing, so they give no answer.
std::optional<CodeSimilarity> recorded_likeness(const ComparedRuns& runs,
                                                const CaseChange& change) {
  if (counts_differ(*change.before, *change.after)) return CodeSimilarity::different;
  const KernelRecord& a = change.before->kernels.at(0);
  const KernelRecord& b = change.after->kernels.at(0);
  if (!a.ptx_hash || !b.ptx_hash) return std::nullopt;
  if (a.ptx_hash == b.ptx_hash)
    return a.target == b.target ? CodeSimilarity::identical : CodeSimilarity::other_target;
  // Another version of twinkern may hash the same module differently.
  if (runs.before.results.tool.version != runs.after.results.tool.version) return std::nullopt;
  return CodeSimilarity::different;
}

CodeChange ptx_change(const ComparedRuns& runs, const CaseChange& change, bool has_folders) {
  CodeChange code;
  const std::string before = ptx_file(*change.before);
  const std::string after = ptx_file(*change.after);
  if (before.empty() || after.empty()) return code;
  if (!has_folders) return {.ptx = recorded_likeness(runs, change), .lacks_folder = true};
  try {
    const bool is_same_text = read_stored(runs.before, before) == read_stored(runs.after, after);
    if (is_same_text) return {CodeSimilarity::identical};
    if (counts_differ(*change.before, *change.after)) return {CodeSimilarity::different};
    with_diff(runs, change, [&](const ptx::ModuleDiff& diff) { code.ptx = likeness_of(diff); });
  } catch (const InputError& error) {
    code.problem = error.what();
    code.ptx = recorded_likeness(runs, change);
  }
  return code;
}

std::string describe_missing_ptx(const ComparedRuns& runs) {
  std::string subject = "Neither result folder holds its PTX";
  if (has_subfolder(runs.before, "ptx")) subject = "The new result folder holds no PTX";
  if (has_subfolder(runs.after, "ptx")) subject = "The old result folder holds no PTX";
  return subject + ", so there are no diffs, and PTX is judged by the recorded hashes and counts.";
}

}  // namespace

std::vector<CodeChange> code_changes(const ComparedRuns& runs) {
  std::vector<CodeChange> all;
  const bool has_folders = has_subfolder(runs.before, "ptx") && has_subfolder(runs.after, "ptx");
  for (const CaseChange& change : runs.changes.cases) {
    const CaseResult& a = *change.before;
    const CaseResult& b = *change.after;
    CodeChange& code = all.emplace_back(ptx_change(runs, change, has_folders));
    code.sass = sass_change(a, b);
    // Two contenders may launch different kernels of one module.
    if (code.ptx && a.contender != b.contender && names_in(a.kernels) != names_in(b.kernels))
      code.ptx = CodeSimilarity::different;
  }
  return all;
}

void add_code_diffs(Document& document, const ComparedRuns& runs,
                    const std::vector<CodeChange>& code) {
  if (std::ranges::any_of(code, &CodeChange::lacks_folder))
    document.emplace_back(Paragraph{describe_missing_ptx(runs)});
  std::vector<const CaseChange*> changed;
  for (std::size_t i = 0; i < code.size(); ++i) {
    if (code[i].ptx == CodeSimilarity::different && code[i].problem.empty() &&
        !code[i].lacks_folder)
      changed.push_back(&runs.changes.cases[i]);
  }
  std::ranges::stable_partition(
      changed, [](const CaseChange* each) { return each->regression.has_value(); });
  std::set<std::string> shown;  // The sizes of one kernel mostly change alike, so one diff serves.
  std::size_t left_out = 0;
  for (const CaseChange* change : changed) {
    const CaseResult& result = *change->after;
    if (shown.size() == most_diffs ||
        !shown.insert(join({result.workload, result.variant, result.contender}, "/")).second) {
      ++left_out;
      continue;
    }
    Document part{Heading{"The PTX of " + result.id}};
    try {
      with_diff(runs, *change, [&](const ptx::ModuleDiff& diff) {
        const Document whole = diff_document(diff, {.unified = true});
        part.insert(part.end(), whole.begin() + 1, whole.end());
      });
    } catch (const InputError& error) {
      part.emplace_back(Paragraph{fmt::format("There is no diff: {}.", error.what())});
    }
    document.insert(document.end(), part.begin(), part.end());
  }
  if (left_out == 0) return;
  document.emplace_back(Paragraph{
      fmt::format("The PTX differs in {} more. --format csv names the files, for `twinkern ptx "
                  "diff`.",
                  left_out)});
}

}  // namespace twinkern
