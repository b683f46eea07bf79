#include "report/recording/recordings_report.hpp"

#include <algorithm>

#include "ptx_tools/parse/names.hpp"
#include "report/document/render.hpp"
#include "report/html/page.hpp"
#include "report/recording/side_by_side.hpp"
#include "report/run/cells.hpp"

namespace twinkern {
namespace {

std::string format_nanoseconds(std::uint64_t nanoseconds) {
  return format_seconds(static_cast<double>(nanoseconds) / 1e9);
}

/// Labels can be long, so a letter stands for each side above its columns.
std::string letter_of_side(std::size_t side) {
  return side < 26 ? std::string(1, static_cast<char>('A' + side)) : std::to_string(side + 1);
}

Table table_across(const SideBySide& all, const std::string& key,
                   const std::vector<Column>& columns) {
  Table table{{{key, Align::left}}};
  for (std::size_t side = 0; side < all.sides.size(); ++side) {
    for (const Column& column : columns)
      table.columns.push_back(
          {(all.sides.size() > 1 ? letter_of_side(side) + '\n' : "") + column.title, column.align});
  }
  return table;
}

Table recorded_programs_table(const SideBySide& all) {
  Table table{{{"", Align::left},
               {"recording", Align::left},
               {"program", Align::left},
               {"API", Align::left},
               {"device", Align::left},
               {"launches"},
               {"compiles"},
               {"compile\ntime"},
               {"file\nsize"}}};
  for (const RecordedSide& side : all.sides) {
    const TraceTally& tally = side.tally;
    table.rows.push_back(
        {{letter_of_side(table.rows.size())},
         {side.label},
         {side.program()},
         {api_title(side.api())},
         {join(tally.devices, ", ")},
         {with_commas(tally.launches)},
         {with_commas(tally.compiles)},
         {tally.compile_nanoseconds == 0 ? "" : format_nanoseconds(tally.compile_nanoseconds)},
         {format_bytes(static_cast<double>(side.recording->file_bytes))}});
  }
  if (all.sides.size() == 1) table.drop_column(0);
  return table;
}

Cell twins_cell(const SideBySide::Row& row) {
  Strings names;
  for (const KernelTally* kernel : row) {
    if (kernel != nullptr) add_unique(names, ptx::short_title(ptx::source_name(kernel->name)));
  }
  return {join(names, " / ")};
}

bool is_partly_timed(const KernelTally* kernel) {
  return kernel != nullptr && kernel->timed > 0 && kernel->timed < kernel->launches;
}

std::vector<Cell> launch_cells(const KernelTally* kernel) {
  if (kernel == nullptr) return std::vector<Cell>(3);
  const bool is_timed = kernel->timed > 0;
  return {{with_commas(kernel->launches)},
          {with_commas(kernel->stored), kernel->obstacles.empty() ? Tone::plain : Tone::notable},
          {is_timed ? format_nanoseconds(kernel->nanoseconds) + (is_partly_timed(kernel) ? "+" : "")
                    : ""}};
}

void add_recorded_kernels(Document& document, const SideBySide& all) {
  if (all.rows.empty()) return;
  Table launches = table_across(all, "kernel", {{"launches"}, {"stored"}, {"time"}});
  Table shapes = table_across(all, "kernel", {{"threads / block", Align::left}});
  std::string legend = std::string("A time is the sum over the launches, by the device's clock. ") +
                       recorded_times_caveat;
  bool has_plus = false;
  for (const SideBySide::Row& row : all.rows) {
    launches.rows.push_back({twins_cell(row)});
    shapes.rows.push_back({twins_cell(row)});
    for (const KernelTally* kernel : row) {
      std::ranges::move(launch_cells(kernel), std::back_inserter(launches.rows.back()));
      shapes.rows.back().push_back({kernel == nullptr ? "" : describe_shapes(*kernel)});
      has_plus = has_plus || is_partly_timed(kernel);
    }
  }
  launches.drop_empty_columns();
  if (has_plus) legend += " A + follows a sum that lacks some launches.";
  if (all.sides.size() > 1)
    legend += " Which kernels share a row is a guess, from their names and their use.";
  document.insert(document.end(),
                  {Heading{"Kernels"}, launches, Paragraph{legend}, Heading{"Shapes"}, shapes});
}

Table recorded_copies_table(const SideBySide& all) {
  Table table = table_across(all, "direction", {{"count"}, {"bytes"}});
  for (const char* direction : {"to the device", "from the device", "on the device", "fills"}) {
    std::vector<Cell> row{{direction}};
    for (const RecordedSide& side : all.sides) {
      const CopyTally& copies = side.tally.copies.at(table.rows.size());
      row.insert(row.end(),
                 {{with_commas(copies.count)}, {format_bytes(static_cast<double>(copies.bytes))}});
    }
    table.rows.push_back(row);
  }
  return table;
}

Document recordings_document(const SideBySide& all) {
  Document document{Heading{"Programs"}, recorded_programs_table(all)};
  add_recorded_kernels(document, all);
  document.insert(document.end(), {Heading{"Copies"}, recorded_copies_table(all)});
  for (const RecordedSide& side : all.sides)
    add_list(document, "Notes on " + side.label, side.remarks());
  return document;
}

}  // namespace

std::string report_recordings(const std::vector<record::Recording>& recordings,
                              const Style& style) {
  const SideBySide all(recordings);
  if (style.format == Format::json) return recordings_to_json(all);
  if (style.format == Format::csv) return recordings_to_csv(all);
  return render(recordings_document(all), style);
}

std::string recordings_page(const std::vector<record::Recording>& recordings) {
  Strings programs;
  Strings files;
  for (const record::Recording& recording : recordings) {
    add_unique(programs, Path(recording.start.program).filename());
    files.push_back(recording.path);
  }
  return html::write_document_page("Recorded: " + some_of(programs, 4), join(files, "; "),
                                   recordings_document(SideBySide(recordings)));
}

}  // namespace twinkern
