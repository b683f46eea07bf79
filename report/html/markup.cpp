#include "report/html/markup.hpp"

#include <fmt/core.h>

#include <cctype>

#include "report/run/cells.hpp"

namespace twinkern::html {
namespace {

std::string all_flag_marks() {
  std::string marks;
  while (marks.size() < enum_names(Flag()).size())
    marks += flag_mark(static_cast<Flag>(marks.size()));
  return marks;
}

struct HtmlWriter {
  int level;

  std::string operator()(const Heading& heading) const {
    return text_in(fmt::format("h{}", level + heading.level - 2), "", heading.text);
  }
  std::string operator()(const Paragraph& paragraph) const {
    return text_in("p", "", with_micro(paragraph.text));
  }
  std::string operator()(const Bullets& bullets) const {
    std::string items;
    for (const std::string& item : bullets.items) items += text_in("li", "", item);
    return element("ul", "", items);
  }
  std::string operator()(const Verbatim& verbatim) const {
    return text_in("pre", "", join(verbatim.plain_lines(), "\n"));
  }
  std::string operator()(const Table& table) const {
    std::string rows;
    for (const auto& row : table.rows) {
      rows += "<tr>";
      for (std::size_t i = 0; i < row.size(); ++i)
        rows += cell_html(row[i], table.columns.at(i).align);
      rows += "</tr>";
    }
    return table_html(table.columns, rows);
  }
};

}  // namespace

std::string escape(std::string_view text) {
  std::string out;
  out.reserve(text.size());
  for (const char c : text) {
    if (c == '<') {
      out += "&lt;";
    } else if (c == '>') {
      out += "&gt;";
    } else if (c == '&') {
      out += "&amp;";
    } else if (c == '"') {
      out += "&quot;";
    } else {
      // XML has no place for control characters, and a chart may be saved as XML.
      out += static_cast<unsigned char>(c) < ' ' && c != '\n' && c != '\t' ? ' ' : c;
    }
  }
  return out;
}

std::string element(std::string_view name, std::string_view attributes, std::string_view inner) {
  return fmt::format("<{0}{1}{2}>{3}</{0}>", name, attributes.empty() ? "" : " ", attributes,
                     inner);
}

std::string text_in(std::string_view name, std::string_view attributes, std::string_view text) {
  return element(name, attributes, escape(text));
}

std::string with_micro(std::string text) {
  for (auto at = text.find(" us"); at != std::string::npos; at = text.find(" us", at + 1)) {
    if (at > 0 && std::isdigit(static_cast<unsigned char>(text[at - 1])) != 0 &&
        std::isalnum(static_cast<unsigned char>(text[at + 3])) == 0)
      text.replace(at + 1, 1, "µ");
  }
  return text;
}

std::string timer_words(Timer timer) {
  if (timer == Timer::stamps) return "the GPU clock timer";
  return timer == Timer::events ? "the API's events" : "the host's clock";
}

std::string command_html(const std::string& command) {
  return element("div", R"(class="command")", text_in("code", "", command));
}

std::string cell_text(const Cell& cell) {
  static const std::string marks = all_flag_marks();
  const std::string text = with_micro(trim(cell.text));
  const Strings words = split(replace_all(text, "s  ", "s "), ' ');
  const bool is_flagged_time = words.size() == 3 && contains({"s", "ms", "µs", "ns"}, words[1]) &&
                               words[2].find_first_not_of(marks) == std::string::npos;
  if (!is_flagged_time) return escape(text);
  return escape(words[0] + ' ' + words[1]) + text_in("sup", "", ' ' + words[2]);
}

std::string cell_html(const Cell& cell, Align align) {
  std::string classes = align == Align::left ? "l" : "";
  if (cell.tone == Tone::quiet) classes += " quiet";
  if (cell.tone == Tone::notable) classes += " notable";
  if (cell.tone == Tone::bad) classes += " bad";
  return element("td", classes.empty() ? "" : "class=\"" + trim(classes) + '"', cell_text(cell));
}

std::string table_html(const std::vector<Column>& columns, std::string_view rows,
                       std::string_view above) {
  std::string head;
  for (const Column& column : columns) {
    // The style sheet breaks the line, so that a copied heading has a blank there and stays whole.
    head += element(
        "th", column.align == Align::left ? R"(class="l")" : "",
        replace_all(escape(with_micro(column.title)), "\n", R"(<span class="break"> </span>)"));
  }
  return fmt::format(
      R"(<div class="table"><table><thead>{}<tr>{}</tr></thead><tbody>{}</tbody></table></div>)",
      above, head, rows);
}

std::string to_html(const Document& document, int level) {
  std::string out;
  for (const Block& block : document) out += std::visit(HtmlWriter{level}, block) + '\n';
  return out;
}

}  // namespace twinkern::html
