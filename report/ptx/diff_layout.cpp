#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <utility>

#include "report/ptx/parts.hpp"

namespace twinkern {
namespace {

using ptx::Both;
using ptx::Change;
using ptx::none;
using Pieces = std::vector<Cell>;
using Entry = DiffEntry;

bool starts_letter(char c) { return (static_cast<unsigned char>(c) & 0xC0U) != 0x80U; }

std::size_t width_of(const Pieces& pieces) {
  std::size_t width = 0;
  for (const Cell& piece : pieces) width += std::ranges::count_if(piece.text, starts_letter);
  return width;
}

/// Breaks a line into lines of at most `width` letters, so that nothing is cut off.
std::vector<Pieces> fold(const Pieces& pieces, std::size_t width) {
  constexpr std::size_t indent = 4;
  std::vector<Pieces> lines(1);
  std::size_t used = 0;
  for (const Cell& piece : pieces) {
    lines.back().push_back({"", piece.tone});
    for (std::size_t i = 0; i < piece.text.size(); ++i) {
      const char c = piece.text[i];
      // A short word is not broken.
      const std::size_t word = i > 0 && piece.text[i - 1] == ' '
                                   ? std::min(piece.text.find(' ', i), piece.text.size()) - i
                                   : 0;
      const bool word_overflows = word <= width / 2 && used + word > width;
      if (starts_letter(c) && (used++ == width || word_overflows)) {
        lines.push_back({{std::string(indent, ' ')}, {"", piece.tone}});
        used = indent + 1;
      }
      lines.back().back().text += c;
    }
  }
  return lines;
}

/// An initialiser can run to megabytes. Of a long one, what it shares with `other` at its start
/// and at its end is left out.
std::string abridged(std::string_view text, std::string_view other) {
  constexpr std::size_t kept = 60;
  const std::size_t head = std::ranges::mismatch(text, other).in1 - text.begin();
  const std::size_t tail =
      std::mismatch(text.rbegin(), text.rend() - static_cast<std::ptrdiff_t>(head), other.rbegin(),
                    other.rend())
          .first -
      text.rbegin();
  const auto shorten = [](std::string_view part) {
    if (part.size() <= 4 * kept) return std::string(part);
    const std::string_view middle = part.substr(kept, part.size() - 2 * kept);
    return fmt::format("{} [{} letters the same] {}", part.substr(0, kept), middle.size(),
                       part.substr(part.size() - kept));
  };
  return shorten(text.substr(0, head)) + std::string(text.substr(head, text.size() - head - tail)) +
         shorten(text.substr(text.size() - tail));
}

class Entries {
 public:
  Entries(const ptx::CodeDiff& code, const ptx::ModuleDiff& module)
      : code_(code), module_(module) {}

  std::vector<Entry> collect(std::size_t context) {
    const auto& rows = code_.rows;
    std::vector<bool> shown(rows.size());
    for (std::size_t i = 0, done = 0; i < rows.size(); ++i) {
      if (rows[i].change == Change::same && context != SIZE_MAX) continue;
      const std::size_t end = i + 1 + std::min(context, rows.size() - i - 1);
      for (done = std::max(done, i - std::min(i, context)); done < end; ++done) shown[done] = true;
    }
    for (std::size_t i = 0; i < rows.size();) {
      const std::size_t first = i;
      while (i < rows.size() && !shown[i]) ++i;
      if (i - first > 1) {
        entries_.push_back(
            {'.', {}, {Pieces{{fmt::format("{} lines are the same", i - first), Tone::quiet}}}});
        source_ = {};
      } else {
        add(rows[first]);
        i = first + 1;
      }
    }
    return std::move(entries_);
  }

 private:
  [[nodiscard]] std::string number_of(int side, std::uint32_t index) const {
    const ptx::Line& line = code_.routines[side]->lines[index];
    if (!code_.routines[side]->is_sass) return std::to_string(line.number);
    return line.is_instruction() ? fmt::format("{:04x}", line.number) : "";
  }

  void add_source(const ptx::Row& row) {
    Entry entry{'#'};
    for (const int side : {0, 1}) {
      if (row.lines[side] == none) continue;
      const ptx::SourceLine source = code_.routines[side]->lines[row.lines[side]].source;
      if (source.line == 0 || source == std::exchange(source_[side], source)) continue;
      const ptx::Listing& listing = *module_.listings[side];
      std::string text = source_place(listing, source);
      const auto file = listing.sources.find(source.file);
      if (file != listing.sources.end() && source.line <= file->second.size())
        text += ": " + trim(file->second[source.line - 1]).substr(0, 400);
      std::ranges::replace_if(
          text, [](char c) { return static_cast<unsigned char>(c) < ' '; }, ' ');
      entry.sides[side] = {{text, Tone::quiet}};
    }
    if (!entry.sides[0].empty() || !entry.sides[1].empty()) entries_.push_back(std::move(entry));
  }

  [[nodiscard]] Pieces pieces_of(const ptx::Row& row, int side) const {
    const ptx::Line& line = code_.routines[side]->lines[row.lines[side]];
    const bool is_declaration = line.kind == ptx::LineKind::declaration;
    if (row.change == Change::same)
      return {{is_declaration ? abridged(line.text, line.text) : line.text}};
    if (row.change == Change::moved) {
      return {{line.text, Tone::moved},
              {fmt::format("  // moved {} {}", side == 0 ? "to" : "from",
                           number_of(1 - side, row.twin)),
               Tone::quiet}};
    }
    const bool is_faint = row.change == Change::reallocated;
    const Tone tone = is_faint ? Tone::plain : (side == 0 ? Tone::removed : Tone::added);
    const Tone strong =
        is_faint ? Tone::moved : (side == 0 ? Tone::removed_part : Tone::added_part);
    Pieces pieces;
    pieces.reserve(2 * std::popcount(row.fields) + 2);
    Strings other_values;
    std::size_t done = 0;
    for (std::size_t field = 0; field < line.fields.size(); ++field) {
      if (!row.differs_in(field)) continue;
      pieces.push_back({line.text.substr(done, line.fields[field].begin - done), tone});
      const std::string_view other =
          is_declaration ? code_.routines[1 - side]->lines[row.lines[1 - side]].field(field) : "";
      pieces.push_back({abridged(line.field(field), other), strong});
      done = line.fields[field].begin + line.fields[field].size;
      if (row.differs_in_value(field)) other_values.emplace_back(line.field(field));
    }
    pieces.push_back({line.text.substr(done), tone});
    // The diff ignores the names of registers, so it must say which operands hold other values.
    if (side == 1 && !other_values.empty())
      pieces.push_back({"  // other: " + join(other_values, ", "), Tone::quiet});
    return pieces;
  }

  void add(const ptx::Row& row) {
    add_source(row);
    Entry entry{std::string_view(" ~|m<>").at(static_cast<std::size_t>(row.change))};
    for (const int side : {0, 1}) {
      if (row.lines[side] == none) continue;
      entry.numbers[side] = number_of(side, row.lines[side]);
      entry.sides[side] = pieces_of(row, side);
    }
    entries_.push_back(std::move(entry));
  }

  const ptx::CodeDiff& code_;
  const ptx::ModuleDiff& module_;
  Both<ptx::SourceLine> source_{};
  std::vector<Entry> entries_;
};

void append(Pieces& line, const Pieces& pieces) {
  line.insert(line.end(), pieces.begin(), pieces.end());
}

Verbatim unified(const std::vector<Entry>& entries, const Both<std::string>& names,
                 std::size_t digits) {
  Verbatim out{{{{"--- " + names[0], Tone::removed}}, {{"+++ " + names[1], Tone::added}}}, "diff"};
  const auto put = [&](const Cell& mark, const std::string& a, const std::string& b,
                       const Pieces& text) {
    out.lines.push_back(
        {mark, {fmt::format(" {:>{}} {:>{}}  ", a, digits, b, digits), Tone::quiet}});
    append(out.lines.back(), text);
  };
  for (const Entry& entry : entries) {
    const auto& [a, b] = entry.sides;
    if (entry.mark == ' ' || entry.mark == '.' || entry.mark == '#') {
      const Cell mark{entry.mark == '.' ? "@" : std::string(1, entry.mark), Tone::quiet};
      if (!a.empty()) put(mark, entry.numbers[0], entry.numbers[1], a);
      if (entry.mark == '#' && !b.empty() && (a.empty() || a[0].text != b[0].text))
        put(mark, "", "", b);
      continue;
    }
    if (!a.empty()) put({"-", Tone::removed}, entry.numbers[0], "", a);
    if (!b.empty()) put({"+", Tone::added}, "", entry.numbers[1], b);
  }
  return out;
}

Verbatim side_by_side(std::vector<Entry> entries, const Both<std::string>& names,
                      std::size_t digits, std::size_t width) {
  entries.insert(entries.begin(),
                 {' ', {}, {Pieces{{names[0], Tone::notable}}, Pieces{{names[1], Tone::notable}}}});
  Both<std::size_t> widest{};
  for (const Entry& entry : entries) {
    for (const int side : {0, 1})
      widest[side] = std::max(widest[side], width_of(entry.sides[side]));
  }
  // A side that needs less than half of the room leaves the rest to the other.
  const std::size_t room = std::max<std::size_t>(width - std::min(width, 2 * digits + 7), 24);
  const std::size_t left = std::max<std::size_t>(
      std::min(widest[0], std::max(room / 2, room - std::min(room, widest[1]))), 8);
  const std::size_t right = std::max<std::size_t>(room - left, 8);
  Verbatim out;
  const auto put = [&](Entry& entry) {
    const auto number = [&](int side) {
      return Cell{fmt::format("{:>{}}  ", entry.numbers[side], digits), Tone::quiet};
    };
    const char mark = entry.mark == '#' || entry.mark == '.' ? ' ' : entry.mark;
    Cell middle{std::string(left - width_of(entry.sides[0]) + 3, ' ')};
    middle.text.end()[-2] = mark;
    Pieces& line = out.lines.emplace_back();
    line.reserve(entry.sides[0].size() + entry.sides[1].size() + 3);
    line.push_back(number(0));
    std::ranges::move(entry.sides[0], std::back_inserter(line));
    line.push_back(std::move(middle));
    line.push_back(number(1));
    std::ranges::move(entry.sides[1], std::back_inserter(line));
  };
  for (Entry& entry : entries) {
    if (width_of(entry.sides[0]) <= left && width_of(entry.sides[1]) <= right) {
      put(entry);
      continue;
    }
    Both<std::vector<Pieces>> folded{fold(entry.sides[0], left), fold(entry.sides[1], right)};
    const std::size_t height = std::max(folded[0].size(), folded[1].size());
    for (auto& lines : folded) lines.resize(height);
    for (std::size_t i = 0; i < height; ++i) {
      entry.sides = {std::move(folded[0][i]), std::move(folded[1][i])};
      put(entry);
      entry = {};
    }
  }
  return out;
}

}  // namespace

std::vector<DiffEntry> diff_entries(const ptx::CodeDiff& code, const ptx::ModuleDiff& module,
                                    std::size_t context) {
  return Entries(code, module).collect(context);
}

Verbatim lay_out(const ptx::CodeDiff& code, const ptx::ModuleDiff& module,
                 const DiffLayout& layout) {
  std::vector<Entry> entries = diff_entries(code, module, layout.context);
  std::size_t digits = 1;
  for (const Entry& entry : entries)
    digits = std::max({digits, entry.numbers[0].size(), entry.numbers[1].size()});
  if (layout.unified) return unified(entries, module.names, digits);
  return side_by_side(std::move(entries), module.names, digits, layout.width);
}

}  // namespace twinkern
