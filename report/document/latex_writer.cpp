#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/document/document.hpp"

namespace twinkern {
namespace {

/// A tabular cannot cross a page, so a longer one is continued in another.
constexpr std::size_t rows_a_page = 45;

std::string escape_latex(const std::string& text) {
  static const std::map<char, std::string> special{{'\\', "\\textbackslash{}"},
                                                   {'~', "\\textasciitilde{}"},
                                                   {'^', "\\textasciicircum{}"},
                                                   {'<', "\\textless{}"},
                                                   {'>', "\\textgreater{}"},
                                                   {'|', "\\textbar{}"},
                                                   {'&', "\\&"},
                                                   {'%', "\\%"},
                                                   {'$', "\\$"},
                                                   {'#', "\\#"},
                                                   {'_', "\\_"},
                                                   {'{', "\\{"},
                                                   {'}', "\\}"},
                                                   {'[', "{[}"},
                                                   {']', "{]}"},
                                                   {'*', "{*}"},
                                                   {'`', "\\textasciigrave{}"}};
  std::string out;
  for (char c : text) {
    if (static_cast<unsigned char>(c) < ' ' || c == '\x7F') c = ' ';
    if (c == '-' && out.ends_with('-')) out += "{}";  // LaTeX would set two hyphens as a dash.
    out += special.contains(c) ? special.at(c) : std::string(1, c);
  }
  return out;
}

/// A case's id or a path can be wider than the page, so a long word may break after a slash.
std::string prose(const std::string& text) {
  constexpr std::size_t long_word = 24;
  Strings words;
  for (const std::string& word : split(text, ' '))
    words.push_back(word.size() < long_word
                        ? escape_latex(word)
                        : replace_all(escape_latex(word), "/", "/\\allowbreak{}"));
  return join(words, " ");
}

std::string cell_text(const Cell& cell) {
  std::string text = escape_latex(trim(cell.text));
  const auto unit = text.find(" us");
  const bool is_time = unit != std::string::npos && text.find_first_not_of("0123456789.") == unit;
  return is_time ? text.replace(unit, 3, " $\\mu$s") : text;
}

std::string head_of(const Table& table) {
  std::string alignment;
  Strings titles;
  for (const Column& column : table.columns) {
    const char side = column.align == Align::right ? 'r' : 'l';
    alignment += side;
    Strings lines = split(column.title, '\n');
    std::ranges::transform(lines, lines.begin(), escape_latex);
    titles.push_back(
        fmt::format("\\shortstack[{}]{{\\strut {}}}", side, join(lines, "\\\\\\strut ")));
  }
  return fmt::format(
      "\\begin{{center}}\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n"
      "\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n"
      "\\begin{{tabular}}{{{}}}\n\\toprule\n{} \\\\\n\\midrule\n",
      alignment, join(titles, " & "));
}

struct LatexWriter {
  std::string operator()(const Heading& heading) const {
    return fmt::format("\\{}section*{{{}}}\n", heading.level == 1 ? "" : "subsub",
                       escape_latex(heading.text));
  }
  std::string operator()(const Paragraph& paragraph) const { return prose(paragraph.text) + '\n'; }
  std::string operator()(const Bullets& bullets) const {
    std::string out = "\\begin{itemize}\\raggedright\n";
    for (const std::string& item : bullets.items) out += "\\item " + prose(item) + '\n';
    return out + "\\end{itemize}\n";
  }
  std::string operator()(const Verbatim& verbatim) const {
    std::string out = "\\begin{flushleft}\\ttfamily\\scriptsize\n";
    for (const std::string& line : verbatim.plain_lines())
      out += "\\mbox{" + replace_all(escape_latex(line), " ", "~") + "}\\\\\n";
    return out + "\\end{flushleft}\n";
  }
  std::string operator()(const Table& table) const {
    std::string out;
    for (std::size_t i = 0; i < table.rows.size(); ++i) {
      if (i % rows_a_page == 0) out += head_of(table);
      Strings cells;
      for (const Cell& cell : table.rows[i]) cells.push_back(cell_text(cell));
      out += join(cells, " & ") + " \\\\\n";
      if ((i + 1) % rows_a_page == 0 || i + 1 == table.rows.size()) {
        out += "\\bottomrule\n\\end{tabular}}\n\\end{center}\n";
      }
    }
    return out;
  }
};

}  // namespace

std::string to_latex(const Document& document) {
  Strings blocks{"% Needs \\usepackage{booktabs,graphicx}\n"};
  for (const Block& block : document) blocks.push_back(std::visit(LatexWriter(), block));
  return join(blocks, "\n");
}

}  // namespace twinkern
