#include <fmt/core.h>

#include <algorithm>

#include "report/html/markup.hpp"
#include "report/html/sections.hpp"
#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

constexpr std::size_t most_ranges = 6;

using Pairs = std::vector<const Pair*>;

/// Gives the range of the rows' ratios, but only where their verdict is that the times differ.
std::string ratios_of(const Pairs& pairs) {
  const Comparison* first = pairs[0]->comparison;
  if (first == nullptr || verdict_tone(first->verdict) != Tone::notable) return "";
  const auto [least, most] =
      std::ranges::minmax(pairs, {}, [](const Pair* pair) { return pair->comparison->ratio; });
  const std::string low = format_ratio(least->comparison->ratio);
  const std::string high = format_ratio(most->comparison->ratio);
  return fmt::format(" (ratio {})", low == high ? low : low + " to " + high);
}

/// Groups neighbours along the axis that have one outcome. Gives nothing where another label varies
/// too, or the groups are too many to read.
std::vector<Pairs> ranges_of(const Family& family, Pairs pairs) {
  if (family.axis.empty() || family.varying.size() > 1) return {};
  std::ranges::stable_sort(pairs, {},
                           [&](const Pair* pair) { return number_of(pair->any(), family.axis); });
  std::vector<Pairs> ranges;
  for (const Pair* pair : pairs) {
    if (ranges.empty() || ranges.back()[0]->outcome.words != pair->outcome.words)
      ranges.emplace_back();
    ranges.back().push_back(pair);
  }
  return ranges.size() <= most_ranges ? ranges : std::vector<Pairs>();
}

std::string summary_of(const Family& family) {
  Pairs pairs;
  for (const Pair& pair : family.pairs) pairs.push_back(&pair);
  std::vector<Pairs> parts = ranges_of(family, pairs);
  const bool by_range = !parts.empty();
  if (!by_range) parts = group_by(pairs, [&](const Pair& pair) { return pair.outcome.words; });
  std::string strip;
  std::string words;
  for (const Pairs& part : parts) {
    const Outcome& outcome = part[0]->outcome;
    std::string where =
        pairs.size() == 1 ? "" : fmt::format("in {} of {}", part.size(), pairs.size());
    if (by_range) {
      where = "at " + family.describe(*part[0]);
      if (part.size() > 1) where += " to " + part.back()->labels.at(family.axis);
    }
    strip +=
        element("i", fmt::format(R"(class="{}" style="flex:{}")", outcome.style, part.size()), "");
    words += element("span", "", badge(outcome) + ' ' + escape(where + ratios_of(part))) + ' ';
  }
  return element("div", R"(class="verdict")",
                 text_in("a", fmt::format(R"(href="#table-{}")", family.number), family.title) +
                     element("div", R"(class="strip")", strip) +
                     element("div", R"(class="words")", words));
}

/// Gives a copy of the family with other rows, whose line links to the same table.
Family with_rows(const Family& family, const std::string& subject, std::vector<Pair> pairs) {
  Family part{family.title + ": " + subject, family.kind, family.names, std::move(pairs)};
  part.number = family.number;
  sort_labels(part);
  return part;
}

/// Gives one row for each problem, whose outcome names the fastest contender if the intervals do.
std::vector<Pair> fastest_rows(const Family& family, const ContenderMarks& marks) {
  std::vector<Pair> rows;
  for (const Pair& pair : family.pairs) {
    if (rows.empty() || rows.back().problem != pair.problem) {
      Pair& row = rows.emplace_back(pair);
      row.comparison = nullptr;
      row.outcome = {"none shown to be fastest", "none"};
      std::erase_if(row.labels, [](const auto& label) {
        return is_contender_label(label.first) || is_compile_label(label.first);
      });
    }
    if (pair.is_fastest)
      rows.back().outcome = {pair.names[0] + " fastest", tone_class(marks(pair.any()))};
  }
  return rows;
}

}  // namespace

std::string verdict_lines(const Family& family, const Run& run) {
  if (family.kind != FamilyKind::against_reference) return summary_of(family) + '\n';
  const Cases contenders = one_of_each_contender(family.cases());
  std::string lines;
  if (contenders.size() > 2 && std::ranges::any_of(family.pairs, [](const Pair& pair) {
        return pair.comparison != nullptr;
      }))
    lines = summary_of(with_rows(family, "the fastest", fastest_rows(family, run.marks))) + '\n';
  for (const CaseResult* contender : contenders) {
    std::vector<Pair> own = family.pairs;
    std::erase_if(own,
                  [&](const Pair& pair) { return pair.any().contender != contender->contender; });
    lines += summary_of(with_rows(family, contender_title(*contender), std::move(own))) + '\n';
  }
  return lines;
}

}  // namespace twinkern::html
