#include <fmt/core.h>

#include <algorithm>

#include "report/html/code/code_parts.hpp"
#include "report/html/markup.hpp"

namespace twinkern::html {
namespace {

/// In a function with more lines than this, unchanged lines far from a change are left out.
constexpr std::size_t most_lines_whole = 2000;
constexpr std::size_t context = 10;

std::string pieces_html(const std::vector<Cell>& pieces) {
  std::string out;
  for (const Cell& piece : pieces) {
    if (piece.text.empty()) continue;
    if (piece.tone == Tone::removed_part || piece.tone == Tone::added_part ||
        piece.tone == Tone::moved) {
      out += text_in("mark", "", piece.text);
    } else {
      out += piece.tone == Tone::quiet ? text_in("i", "", piece.text) : escape(piece.text);
    }
  }
  return out;
}

const char* class_of(char mark) {
  if (mark == '|' || mark == '<' || mark == '>') return R"( class="changed")";
  return mark == '~' || mark == 'm' ? R"( class="moved")" : "";
}

std::string diff_title(const ptx::CodeDiff& code) {
  Strings names;
  for (const ptx::Routine* routine : code.routines) {
    if (routine != nullptr) add_unique(names, ptx::short_title(routine->name));
  }
  return join(names, " against ");
}

void add_code(Fragments& out, const ShownDiff& shown, const ptx::CodeDiff& code) {
  const bool is_whole = shown.is_single || code.rows.size() <= most_lines_whole;
  add_diff(out, {shown.diff.names[0], shown.is_single ? "" : shown.diff.names[1]},
           diff_entries(code, shown.diff, is_whole ? SIZE_MAX : context));
}

/// Writes a diff's summary with its table of counts folded away.
std::string summary_html(const Document& summary) {
  std::string out;
  for (const Block& block : summary) {
    out += std::holds_alternative<Table>(block)
               ? element("details", "", "<summary>Counts by class</summary>" + to_html({block}))
               : to_html({block});
  }
  return out;
}

/// Gives each function a section that folds. The kernels that ran stand first, and are open.
void for_each_function(Fragments& out, const ShownDiff& shown,
                       const std::function<void(const ptx::FunctionDiff&)>& add) {
  for (const bool launched : {true, false}) {
    for (const ptx::FunctionDiff& function : shown.diff.functions) {
      if (shown.is_launched(function) != launched) continue;
      out.push_back(fmt::format(R"(<details class="function"{}><summary>{}</summary>)",
                                launched ? " open" : "", escape(diff_title(function.ptx))));
      add(function);
      out.emplace_back("</details>");
    }
  }
}

}  // namespace

std::string remark(const std::string& text) { return text_in("p", R"(class="warning")", text); }

bool ShownDiff::is_launched(const ptx::FunctionDiff& function) const {
  return std::ranges::any_of(function.ptx.routines, [&](const ptx::Routine* routine) {
    return routine != nullptr && contains(launched, routine->name);
  });
}

void add_diff(Fragments& out, const ptx::Both<std::string>& titles,
              const std::vector<DiffEntry>& entries, std::optional<std::size_t> opening) {
  const std::size_t sides = titles[1].empty() ? 1 : 2;
  std::string head;
  for (std::size_t side = 0; side < sides; ++side)
    head += R"(<th class="n"></th>)" + text_in("th", "", titles.at(side));
  out.push_back(R"(<div class="diff"><table><thead><tr>)" + head + "</tr></thead><tbody>");
  for (const DiffEntry& entry : entries) {
    const bool is_opening = opening && &entry == &entries[*opening];
    std::string row =
        fmt::format("<tr{}{}>", class_of(entry.mark), is_opening ? " data-opening" : "");
    for (std::size_t side = 0; side < sides; ++side) {
      const bool is_absent = entry.sides.at(side).empty();
      row += fmt::format("<td>{}<td{}>{}", escape(entry.numbers.at(side)),
                         is_absent ? R"( class="absent")" : "", pieces_html(entry.sides.at(side)));
    }
    out.push_back(std::move(row));
  }
  out.emplace_back("</tbody></table></div>");
}

Fragments ptx_tab(const ShownDiff& shown) {
  Fragments out;
  for_each_function(out, shown, [&](const ptx::FunctionDiff& function) {
    const auto& [a, b] = function.ptx.routines;
    if (a == nullptr || b == nullptr) {
      out.push_back(text_in("p", "", "Only in " + shown.diff.names[a != nullptr ? 0 : 1] + '.'));
    } else if (!shown.is_single) {
      out.push_back(summary_html(ptx_summary(shown.diff, function)));
    }
    add_code(out, shown, function.ptx);
  });
  out.emplace_back(R"(<details class="function"><summary>Outside the functions</summary>)");
  add_code(out, shown, shown.diff.outside);
  out.emplace_back("</details>");
  return out;
}

Fragments sass_tab(const ShownDiff& shown) {
  Strings origins;
  for (const ptx::Listing* listing : shown.diff.listings) {
    if (listing->assembly) add_unique(origins, describe_assembly(*listing->assembly));
  }
  Fragments out{to_html({Bullets{origins}})};
  for_each_function(out, shown, [&](const ptx::FunctionDiff& function) {
    if (!function.sass) {
      out.push_back(text_in("p", "", "It has no SASS of its own, on one side or both."));
      return;
    }
    if (!shown.is_single) out.push_back(summary_html(sass_summary(shown.diff, function)));
    add_code(out, shown, *function.sass);
  });
  return out;
}

}  // namespace twinkern::html
