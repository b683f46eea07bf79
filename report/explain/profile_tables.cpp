#include <fmt/format.h>

#include "core/results/remedy_text.hpp"
#include "core/system/files.hpp"
#include "ptx_tools/parse/names.hpp"
#include "report/run/cells.hpp"
#include "report/run/parts.hpp"
#include "report/run/twin_sets.hpp"

namespace twinkern {
namespace {

constexpr std::size_t most_profile_lines = 8;
constexpr double least_line_share = 0.01;
constexpr std::size_t source_excerpt_bytes = 44;

double fraction_of(std::uint64_t part, std::uint64_t whole) {
  return whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole);
}

Cell rounded_count(std::uint64_t count) {
  if (count < 10000) return {count == 0 ? "" : std::to_string(count)};
  auto value = static_cast<double>(count);
  std::size_t step = 0;
  for (; value >= 999.5 && step < 5; ++step) value /= 1000;
  return {fmt::format("{:.3g}{}", value, std::string_view(" kMGTP").at(step))};
}

Cell main_stall(const LineProfile& line) {
  if (line.stalls.empty()) return {};
  const auto most =
      std::ranges::max_element(line.stalls, {}, [](const auto& each) { return each.second; });
  return {fmt::format("{} {}", replace_all(most->first, "_", " "),
                      format_share(fraction_of(most->second, line.samples)))};
}

std::string source_excerpt(const std::string& text) {
  Strings words = split(replace_all(text, "\t", " "), ' ');
  std::erase(words, "");
  std::string excerpt = join(words, " ");
  if (excerpt.size() <= source_excerpt_bytes) return excerpt;
  // The cut falls between words, so that it splits no character.
  excerpt.erase(std::min(excerpt.rfind(' ', source_excerpt_bytes), excerpt.size()));
  return excerpt + " ...";
}

void add_kernel_profile(Document& document, const std::string& title, const KernelProfile& kernel,
                        bool has_samples, std::size_t most_lines) {
  // A very short kernel may get no sample, and its lines are then ranked by their instructions.
  const bool by_samples = has_samples && kernel.weight(true) > 0;
  Table table{{{title, Align::left},
               {by_samples ? "samples" : "share of\ninstr."},
               {"main stall", Align::left},
               {"source", Align::left},
               {has_samples ? "warp\ninstr." : "PTX\ninstr."},
               {"global\nsectors"},
               {"excess\nsectors"},
               {"shared\nwavefr."},
               {"bank\nconfl."},
               {"local\naccesses"}}};
  for (const LineProfile& line : kernel.lines) {
    const double share = fraction_of(line.weight(by_samples), kernel.weight(by_samples));
    if (table.rows.size() == most_lines || (share < least_line_share && !table.rows.empty())) break;
    table.rows.push_back(
        {{line.line == 0 ? "no line"
                         : fmt::format("{}:{}", Path(line.file).filename().string(), line.line)},
         {format_share(share)},
         main_stall(line),
         {source_excerpt(line.text)},
         rounded_count(line.instructions),
         rounded_count(line.global_sectors),
         rounded_count(line.excess_global_sectors),
         rounded_count(line.shared_wavefronts),
         rounded_count(line.bank_conflicts),
         rounded_count(line.local_accesses)});
  }
  table.drop_empty_columns();
  document.emplace_back(std::move(table));
}

}  // namespace

void add_profile_tables(Document& document, const Cases& cases, std::size_t most_lines,
                        const Strings& left_out) {
  Strings notes;
  for (const CaseResult* result : cases) {
    if (!result->profile) continue;
    const Profile& profile = *result->profile;
    for (const KernelProfile& kernel : profile.kernels) {
      if (contains(left_out, kernel.name)) continue;
      add_kernel_profile(document, contender_title(*result) + ",\n" + ptx::source_name(kernel.name),
                         kernel, profile.has_samples(), most_lines);
    }
    if (!profile.has_samples()) {
      add_unique(
          notes,
          fmt::format("{} has no samples{}: {}.", contender_title(*result),
                      profile.kernels.empty() ? "" : ", only instructions that were counted apart",
                      profile.no_samples_reason.value_or("")));
    } else {
      add_unique(notes,
                 "Samples and counts are Nsight Compute's, of each kernel's largest launch. "
                 "OpenCL's own machine code is profiled under CUDA.");
    }
    for (const std::string& remark : profile.remarks) add_unique(notes, remark + '.');
  }
  if (!notes.empty()) document.emplace_back(Bullets{notes});
}

Cases profiled_alone(const ResultIndex& index) {
  Cases cases = index.tabled_cases();
  std::erase_if(cases, [](const CaseResult* each) { return !each->profile; });
  return cases;
}

Document profile_document(const CaseResult& result) {
  Strings labels = compile_labels_of(result);
  labels.insert(labels.begin(), {title_of(result), contender_title(result)});
  Document document{Heading{join(labels, ", ") + ": by source line"}};
  add_profile_tables(document, {&result}, most_profile_lines);
  return document;
}

}  // namespace twinkern
