#include <fmt/core.h>

#include <algorithm>

#include "report/document/render.hpp"
#include "report/ptx/parts.hpp"

namespace twinkern {
namespace {

CountedFile count_file(const ptx::Listing& listing, const ptx::Selection& selection) {
  CountedFile file{&listing, {}, ptx::unknown_directives(listing.module)};
  for (ptx::FunctionCount& count : ptx::count_functions(listing.module, selection)) {
    CountedFunction& function = file.functions.emplace_back(CountedFunction{std::move(count)});
    if (!listing.assembly) continue;
    const ptx::Assembly& assembly = *listing.assembly;
    const ptx::FunctionCount& ptx = function.ptx;
    if (const ptx::Routine* sass = assembly.sass_of(ptx.name))
      function.sass = ptx::count_routine(*sass);
    const auto resources = function.resources = assembly.resources_of(ptx.name);
    if (!resources) continue;
    ptx::Launch launch = listing.launch;
    if (launch.threads == 0) launch.threads = ptx.required_threads;
    function.occupancy =
        ptx::occupancy_of(*resources, ptx::architecture_number(assembly.architecture), launch);
    const bool is_refused = (ptx.required_threads != 0 && launch.threads != ptx.required_threads) ||
                            (ptx.most_threads != 0 && launch.threads > ptx.most_threads);
    if (function.occupancy && is_refused)
      function.occupancy = {launch.threads, 0, 0, "launch bounds"};
  }
  return file;
}

Cell number(std::uint64_t value) { return {std::to_string(value)}; }

Table overview(const CountedFile& file) {
  Table table{{{"function", Align::left},
               {"kind", Align::left},
               {"PTX"},
               {"SASS"},
               {"registers"},
               {"spill\nstores"},
               {"spill\nloads"},
               {"stack"},
               {"shared"},
               {"block"},
               {"occupancy"},
               {"limited by", Align::left}}};
  for (const CountedFunction& function : file.functions) {
    std::vector<Cell> row{{ptx::short_title(function.ptx.name)},
                          {function.ptx.is_entry ? "entry" : "func"},
                          number(function.ptx.count.instructions),
                          function.sass ? number(function.sass->instructions) : Cell{}};
    if (const auto& used = function.resources) {
      const auto spill = [](std::uint64_t bytes) {
        return Cell{fmt::format("{} B", bytes), bytes > 0 ? Tone::bad : Tone::plain};
      };
      row.insert(row.end(), {used->registers ? number(*used->registers) : Cell{},
                             spill(used->spill_store_bytes),
                             spill(used->spill_load_bytes),
                             {fmt::format("{} B", used->stack_bytes)},
                             {used->registers ? fmt::format("{} B", used->shared_bytes) : ""}});
    }
    if (const auto& occupancy = function.occupancy) {
      row.insert(row.end(), {number(occupancy->threads),
                             {fmt::format("{:.0f}%", 100 * occupancy->fraction)},
                             {occupancy->limited_by}});
    }
    row.resize(table.columns.size());
    table.rows.push_back(std::move(row));
  }
  table.drop_empty_columns();
  return table;
}

Table class_table(const CountedFunction& function) {
  Table table{{{"class", Align::left}, {"PTX"}, {"bytes"}, {"SASS"}, {"bytes"}}};
  std::map<ptx::Class, std::vector<Cell>> rows;
  const auto add = [&](const ptx::Count& count, std::size_t column) {
    for (const auto& [group, tally] : count.classes) {
      auto& row = rows.try_emplace(group, table.columns.size()).first->second;
      row[0] = {group.name()};
      row[column] = number(tally.instructions);
      if (tally.bytes > 0) row[column + 1] = number(tally.bytes);
    }
  };
  add(function.ptx.count, 1);
  if (function.sass) add(*function.sass, 3);
  for (auto& [group, row] : rows) table.rows.push_back(std::move(row));
  table.drop_empty_columns();
  return table;
}

Table opcode_table(const char* title, const ptx::Histogram& opcodes) {
  std::vector<std::pair<std::string, std::uint64_t>> sorted(opcodes.begin(), opcodes.end());
  std::ranges::stable_sort(sorted, std::greater(), [](const auto& entry) { return entry.second; });
  Table table{{{title, Align::left}, {"count"}}};
  for (const auto& [opcode, count] : sorted) table.rows.push_back({{opcode}, number(count)});
  return table;
}

Strings notes_of(const CountedFile& file) {
  const ptx::Listing& listing = *file.listing;
  Strings notes;
  if (!listing.remark.empty()) notes.push_back(listing.remark);
  if (!listing.no_assembly_reason.empty())
    notes.push_back("No registers: " + listing.no_assembly_reason);
  if (listing.assembly) {
    notes.push_back(describe_assembly(*listing.assembly));
    if (std::ranges::any_of(file.functions, [](const auto& each) {
          return each.ptx.is_entry && !each.occupancy;
        })) {
      notes.emplace_back(listing.launch.threads == 0
                             ? "--block 256, say, adds the occupancy."
                             : "No occupancy: the limits of " + listing.assembly->architecture +
                                   " are not known.");
    }
  }
  for (const auto& [directive, count] : file.unknown_directives)
    notes.push_back(
        fmt::format("The directive {} is not known; the file has {}.", directive, count));
  return notes;
}

void add_file(Document& document, const CountedFile& file) {
  document.emplace_back(Heading{file.listing->path + ": " + describe_listing(*file.listing), 1});
  if (file.functions.empty()) {
    document.emplace_back(Paragraph{"It defines no function."});
  } else {
    document.emplace_back(overview(file));
  }
  if (const Strings notes = notes_of(file); !notes.empty()) document.emplace_back(Bullets{notes});
  for (const CountedFunction& function : file.functions) {
    if (function.ptx.count.instructions == 0) continue;
    document.emplace_back(Heading{ptx::demangle(function.ptx.name)});
    document.emplace_back(class_table(function));
    document.emplace_back(opcode_table("opcode", function.ptx.count.opcodes));
    if (function.sass) document.emplace_back(opcode_table("SASS opcode", function.sass->opcodes));
  }
}

}  // namespace

std::string report_counts(const std::vector<ptx::Listing>& listings,
                          const ptx::Selection& selection, const Style& style) {
  std::vector<CountedFile> files;
  files.reserve(listings.size());
  for (const ptx::Listing& listing : listings) files.push_back(count_file(listing, selection));
  if (style.format == Format::json) return counts_to_json(files);
  if (style.format == Format::csv) return counts_to_csv(files);
  Document document;
  for (const CountedFile& file : files) add_file(document, file);
  return render(document, style);
}

}  // namespace twinkern
