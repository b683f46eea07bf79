#include <fmt/core.h>

#include <algorithm>

#include "report/document/render.hpp"
#include "report/ptx/parts.hpp"

namespace twinkern {
namespace {

using ptx::Both;

/// Names lines of PTX with their source, as in "lines 44-46, 50 (fdtd.cu:29)".
std::string describe_lines(const std::vector<std::uint32_t>& indices, const ptx::Routine& routine,
                           const ptx::Listing& listing) {
  constexpr std::size_t most_ranges = 8;
  constexpr std::size_t most_places = 3;
  Strings ranges;
  Strings places;
  for (std::size_t first = 0, last = 0; first < indices.size(); first = ++last) {
    while (last + 1 < indices.size() && indices[last + 1] == indices[last] + 1) ++last;
    const std::uint32_t from = routine.lines[indices[first]].number;
    const std::uint32_t to = routine.lines[indices[last]].number;
    ranges.push_back(from == to ? std::to_string(from) : fmt::format("{}-{}", from, to));
  }
  for (const std::uint32_t index : indices) {
    const std::string place = source_place(listing, routine.lines[index].source);
    if (!place.empty() && places.size() <= most_places) add_unique(places, place);
  }
  if (places.size() > most_places) places.back() = "...";
  return fmt::format("line{} {}{}", indices.size() == 1 ? "" : "s", some_of(ranges, most_ranges),
                     places.empty() ? "" : " (" + join(places, ", ") + ")");
}

class ModuleReport {
 public:
  ModuleReport(const ptx::ModuleDiff& diff, const DiffLayout& layout, Document& document)
      : diff_(diff), names_(diff.names), layout_(layout), document_(document) {}

  void write() {
    document_.emplace_back(
        Heading{diff_.listings[0]->path + " against " + diff_.listings[1]->path, 1});
    document_.emplace_back(Bullets{preamble()});
    if (diff_.outside.differs()) {
      document_.emplace_back(Heading{"Outside the functions"});
      document_.emplace_back(lay_out(diff_.outside, diff_, layout_));
    }
    Strings same;
    Both<Strings> alone;
    for (const ptx::FunctionDiff& function : diff_.functions) {
      const auto& routines = function.ptx.routines;
      if (routines[0] == nullptr || routines[1] == nullptr) {
        const int side = routines[0] != nullptr ? 0 : 1;
        alone[side].push_back(with_count(title_of(*routines[side]), *routines[side]));
      } else if (function.differs()) {
        add_function(function);
      } else {
        same.push_back(with_count(title_of(function), *routines[0]) +
                       (function.sass ? "; identical SASS" : ""));
      }
    }
    add_list(document_, "The same on both sides", same);
    for (const int side : {0, 1}) add_list(document_, "Only in " + names_[side], alone[side]);
    document_.emplace_back(Paragraph{conclusion()});
  }

  void add_ptx(const ptx::FunctionDiff& function) {
    if (function.ptx.differs()) {
      document_.emplace_back(Paragraph{tally(function.ptx)});
      if (!function.findings.empty()) document_.emplace_back(Bullets{describe_findings(function)});
      document_.emplace_back(class_table(function.ptx, "PTX"));
      if (!layout_.summary_only) document_.emplace_back(lay_out(function.ptx, diff_, layout_));
    } else {
      document_.emplace_back(Paragraph{"Its PTX is the same."});
    }
  }

  void add_sass(const ptx::FunctionDiff& function, const ptx::CodeDiff& sass) {
    if (function.verdict == ptx::SassVerdict::identical) {
      document_.emplace_back(
          Paragraph{"The SASS is identical: none of this survives into its machine code."});
      return;
    }
    std::string verdict = "The SASS differs. " + tally(sass);
    if (!sass.differs()) {
      verdict =
          "The SASS reads the same, but its encoding differs, as it does with other scheduling "
          "bits.";
    } else if (function.verdict == ptx::SassVerdict::rescheduled) {
      verdict = "The SASS has the same instructions, in another order or in other registers. " +
                tally(sass);
    }
    document_.emplace_back(Paragraph{verdict});
    Table table = class_table(sass, "SASS");
    add_resources(table, sass);
    document_.emplace_back(std::move(table));
    if (sass.differs() && !layout_.summary_only)
      document_.emplace_back(lay_out(sass, diff_, layout_));
  }

 private:
  [[nodiscard]] Strings preamble() const {
    Strings lines;
    for (const int side : {0, 1})
      lines.push_back(names_[side] + ": " + describe_listing(*diff_.listings[side]));
    for (const ptx::Listing* listing : diff_.listings) {
      if (!listing->remark.empty()) add_unique(lines, listing->remark);
      if (const auto& assembly = listing->assembly) add_unique(lines, describe_assembly(*assembly));
    }
    const auto is_old = [&](int side) {
      return ptx::architecture_number(diff_.listings[side]->module.target) < 70;
    };
    if (diff_.listings[0]->assembly && is_old(0) != is_old(1)) {
      lines.emplace_back(
          "A target before sm_70 keeps the old warp scheduling. The cubin's header says so, and "
          "equal SASS may therefore run differently.");
    }
    Strings renamed;
    for (const auto& [a, b] : diff_.renamed_variables) {
      const Both<std::string> titles{ptx::short_title(a), ptx::short_title(b)};
      if (titles[0] != titles[1]) renamed.push_back(titles[0] + " as " + titles[1]);
    }
    if (!renamed.empty()) lines.push_back("Variables taken as renamed: " + some_of(renamed, 10));
    return lines;
  }

  static std::string with_count(const std::string& title, const ptx::Routine& routine) {
    return fmt::format("{}: {} instructions", title,
                       std::ranges::count_if(routine.lines, &ptx::Line::is_instruction));
  }

  /// A library kernel's name can fill a page. Where it is cut short, its line number tells it
  /// apart.
  static std::string title_of(const ptx::Routine& routine) {
    std::string name = ptx::demangle(routine.name);
    if (name.size() <= text_width) return name;
    return fmt::format("{} of line {}", ptx::short_title(routine.name), routine.lines[0].number);
  }

  static std::string title_of(const ptx::FunctionDiff& function) {
    const std::string a = title_of(*function.ptx.routines[0]);
    const std::string b = title_of(*function.ptx.routines[1]);
    return a == b ? a : a + " against " + b;
  }

  [[nodiscard]] std::string tally(const ptx::CodeDiff& code) const {
    std::map<ptx::Change, std::size_t> counts;
    for (const ptx::Row& row : code.rows) {
      if (row.change != ptx::Change::moved || row.lines[0] != ptx::none) ++counts[row.change];
    }
    const Strings words{"the same", "in other registers",   "changed",
                        "moved",    "only in " + names_[0], "only in " + names_[1]};
    Strings parts;
    for (const auto& [change, count] : counts)
      parts.push_back(fmt::format("{} {}", count, words.at(static_cast<std::size_t>(change))));
    return "Lines: " + join(parts, ", ") + '.';
  }

  static void add_figure(Table& table, const std::string& name, std::uint64_t a, std::uint64_t b) {
    const std::string change = a == b ? "" : fmt::format("{:+}", static_cast<std::int64_t>(b - a));
    table.rows.push_back(
        {{name}, {std::to_string(a)}, {std::to_string(b)}, {change, Tone::notable}});
  }

  [[nodiscard]] Table class_table(const ptx::CodeDiff& code, const char* title) const {
    Table table{{{title, Align::left}, {names_[0]}, {names_[1]}, {"change"}}};
    const Both<ptx::Count> counts{ptx::count_routine(*code.routines[0]),
                                  ptx::count_routine(*code.routines[1])};
    add_figure(table, "instructions", counts[0].instructions, counts[1].instructions);
    std::map<ptx::Class, Both<ptx::Tally>> classes;
    for (const int side : {0, 1}) {
      for (const auto& [group, tally] : counts[side].classes) classes[group][side] = tally;
    }
    for (const auto& [group, tallies] : classes) {
      add_figure(table, group.name(), tallies[0].instructions, tallies[1].instructions);
      if (tallies[0].bytes != tallies[1].bytes ||
          (tallies[0].bytes > 0 && tallies[0] != tallies[1]))
        add_figure(table, group.name() + ", bytes", tallies[0].bytes, tallies[1].bytes);
    }
    return table;
  }

  void add_resources(Table& table, const ptx::CodeDiff& code) const {
    Both<ptx::Resources> used;
    for (const int side : {0, 1}) {
      if (const auto& assembly = diff_.listings[side]->assembly)
        used[side] = assembly->resources_of(code.routines[side]->name).value_or(ptx::Resources());
    }
    const auto add = [&](const char* name, std::uint64_t a, std::uint64_t b) {
      if (a != 0 || b != 0) add_figure(table, name, a, b);
    };
    add("registers", used[0].registers.value_or(0), used[1].registers.value_or(0));
    add("spill stores, bytes", used[0].spill_store_bytes, used[1].spill_store_bytes);
    add("spill loads, bytes", used[0].spill_load_bytes, used[1].spill_load_bytes);
    add("shared memory, bytes", used[0].shared_bytes, used[1].shared_bytes);
  }

  [[nodiscard]] Strings describe_findings(const ptx::FunctionDiff& function) const {
    Strings items;
    for (const ptx::Finding& finding : function.findings) {
      Strings places;
      for (const int side : {0, 1}) {
        if (finding.lines[side].empty()) continue;
        places.push_back(names_[side] + ' ' +
                         describe_lines(finding.lines[side], *function.ptx.routines[side],
                                        *diff_.listings[side]));
      }
      items.push_back(finding.text + ".\n" + join(places, "; "));
    }
    return items;
  }

  void add_function(const ptx::FunctionDiff& function) {
    document_.emplace_back(Heading{title_of(function)});
    add_ptx(function);
    if (function.sass) {
      add_sass(function, *function.sass);
    } else if (diff_.listings[0]->assembly) {
      document_.emplace_back(
          Paragraph{"Its SASS, if it is used, is part of its callers' on one side or both."});
    }
  }

  [[nodiscard]] std::string conclusion() const {
    const auto& functions = diff_.functions;
    if (functions.empty()) {
      return std::string("No instruction was compared: neither side defines a function. ") +
             (diff_.differs() ? "The PTX differs outside the functions."
                              : "A template is compiled only where it is instantiated.");
    }
    if (!diff_.differs()) {
      return diff_.is_complete()
                 ? "No difference."
                 : "The PTX is the same. No SASS was compared, since a function's is part of its "
                   "callers'; choose a kernel.";
    }
    const auto count = [&](const auto& test) { return std::ranges::count_if(functions, test); };
    const auto differing = count([](const auto& each) { return each.ptx.differs(); });
    std::string text =
        fmt::format("The PTX differs in {} of {} functions{}.", differing, functions.size(),
                    diff_.outside.differs() ? ", and outside them" : "");
    if (differing == 0)
      text = diff_.outside.differs() ? "The PTX differs only outside the functions."
                                     : "The PTX is the same.";
    if (const auto compared = count([](const auto& each) { return each.sass.has_value(); })) {
      text += fmt::format(" The SASS differs in {} of {}.", count([](const auto& each) {
                            return each.sass && each.verdict != ptx::SassVerdict::identical;
                          }),
                          compared);
    }
    return text;
  }

  const ptx::ModuleDiff& diff_;
  const Both<std::string>& names_;
  const DiffLayout& layout_;
  Document& document_;
};

}  // namespace

Document diff_document(const ptx::ModuleDiff& diff, const DiffLayout& layout) {
  Document document;
  ModuleReport(diff, layout, document).write();
  return document;
}

Document ptx_summary(const ptx::ModuleDiff& diff, const ptx::FunctionDiff& function) {
  Document document;
  ModuleReport(diff, {.summary_only = true}, document).add_ptx(function);
  return document;
}

Document sass_summary(const ptx::ModuleDiff& diff, const ptx::FunctionDiff& function) {
  Document document;
  if (function.sass)
    ModuleReport(diff, {.summary_only = true}, document).add_sass(function, *function.sass);
  return document;
}

std::string report_diffs(const std::deque<ptx::ModuleDiff>& diffs, const DiffLayout& layout,
                         const Style& style) {
  if (style.format == Format::json) return diffs_to_json(diffs);
  if (style.format == Format::csv) return diffs_to_csv(diffs);
  Document document;
  for (const ptx::ModuleDiff& diff : diffs) ModuleReport(diff, layout, document).write();
  return render(document, style);
}

}  // namespace twinkern
