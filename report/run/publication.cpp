#include <fmt/format.h>

#include <algorithm>

#include "report/run/cells.hpp"
#include "report/run/findings.hpp"
#include "report/run/parts.hpp"

namespace twinkern {
namespace {

/// A series is one column of the table, with a time for each size.
struct Series {
  std::string title;
  std::map<std::int64_t, double> times_s{};
};

void put(std::vector<Series>& all, const std::string& title, std::int64_t size, double time_s) {
  auto series = std::ranges::find(all, title, &Series::title);
  if (series == all.end()) series = all.insert(all.end(), {title});
  series->times_s.try_emplace(size, time_s);
}

/// Of several cases with one size and timer, the first stands for all. A baseline is known by its
/// variant, since the published library may be another of its kind.
void add_measured(std::vector<Series>& all, const PublishedTimes& published,
                  const ResultIndex& index) {
  for (const CaseResult* result : index.cases()) {
    if (!result->time || !result->device || is_emulated(*result) ||
        result->workload != published.workload || result->variant != published.variant ||
        (result->api != published.api && !is_baseline(result->api)) ||
        param_of(*result, "precision") != published.precision || result->params.contains("cache")) {
      continue;
    }
    for (const std::int64_t size : published.sizes) {
      if (param_of(*result, "size") != std::to_string(size)) continue;
      const std::string side = '\n' + contender_title(*result);
      put(all, timer_title(name_of(result->time->timer)) + side, size, result->time->median_s);
      put(all, timer_title(name_of(Timer::wall)) + side, size, result->time->wall_s);
    }
  }
}

}  // namespace

std::string subject_of(const PublishedTimes& times) {
  return fmt::format("{} {}, {}", times.workload, times.variant, times.precision);
}

Document published_notes(const Publication& publication, const std::string& subject) {
  Document notes;
  for (const PublishedTimes& times : publication.times) {
    if (subject_of(times) == subject && !times.note.empty())
      notes.emplace_back(
          Paragraph{fmt::format("Published, {}: {}", api_title(times.api), times.note)});
  }
  return notes;
}

std::string describe_publication(const Publication& publication) {
  if (publication.hardware.empty()) return publication.source + '.';
  return fmt::format(
      "{}. Columns marked published are its figures, from: {}. The others were measured in this "
      "run, by the timer named.",
      publication.source, publication.hardware);
}

Table published_table(const Publication& publication, const std::string& subject,
                      const ResultIndex& index) {
  std::vector<Series> all;
  std::vector<Series> measured;
  std::map<std::int64_t, std::vector<Cell>> rows;
  for (const PublishedTimes& times : publication.times) {
    if (subject_of(times) != subject) continue;
    for (std::size_t i = 0; i < times.sizes.size(); ++i) {
      put(all, "published\n" + api_title(times.api), times.sizes[i], times.times_s.at(i));
      rows[times.sizes[i]] = {{std::to_string(times.sizes[i])}};
    }
    add_measured(measured, times, index);
  }
  std::ranges::sort(measured, {}, &Series::title);
  const std::size_t published_columns = all.size();
  all.insert(all.end(), measured.begin(), measured.end());

  Table table{{{"size"}}};
  for (const Series& series : all) {
    const Tone tone = table.columns.size() <= published_columns ? Tone::quiet : Tone::plain;
    table.columns.push_back({series.title});
    for (auto& [size, row] : rows) {
      row.push_back(
          {series.times_s.contains(size) ? format_seconds(series.times_s.at(size)) : "", tone});
    }
  }
  for (auto& [size, row] : rows) table.rows.push_back(std::move(row));
  return table;
}

void add_publication(Document& document, const ResultIndex& index) {
  const auto& study = index.results().study;
  if (!study || !study->published) return;
  const Publication& publication = *study->published;
  document.emplace_back(Heading{"The published experiment"});
  document.emplace_back(Paragraph{describe_publication(publication)});
  Strings subjects;
  for (const PublishedTimes& times : publication.times) add_unique(subjects, subject_of(times));
  for (const std::string& subject : subjects) {
    document.emplace_back(Heading{subject + ": published and measured"});
    std::ranges::move(published_notes(publication, subject), std::back_inserter(document));
    document.emplace_back(published_table(publication, subject, index));
  }
}

void add_rulings(Document& document, const ResultIndex& index) {
  const auto& study = index.results().study;
  if (!study || !study->published) return;
  Strings rulings;
  for (const Finding& finding : study->published->findings) {
    const Ruling ruling = rule_on(finding, index);
    rulings.push_back(fmt::format("{}: {} (here: {}).", name_of(ruling.standing), finding.claim,
                                  ruling.evidence));
  }
  add_list(document, "The published findings, tested on this run", rulings);
}

}  // namespace twinkern
