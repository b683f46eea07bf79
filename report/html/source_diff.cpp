#include <algorithm>
#include <cctype>

#include "ptx_tools/align.hpp"
#include "report/html/code_parts.hpp"

namespace twinkern::html {
namespace {

bool is_in_word(char c) {
  const auto letter = static_cast<unsigned char>(c);
  return std::isalnum(letter) != 0 || c == '_' || letter >= 0x80;
}

Strings lines_of(const std::string& text) {
  Strings lines = split(replace_all(plain_text(text), "\r\n", "\n"), '\n');
  if (lines.back().empty()) lines.pop_back();
  return lines;
}

/// Lines are alike if they are equal but for blanks, and faintly so if they begin with one word.
std::vector<ptx::Keys> keys_of(const Strings& lines) {
  std::vector<ptx::Keys> keys;
  for (std::string line : lines) {
    line = trim(line);
    const std::uint64_t root = std::hash<std::string>()(
        std::string(line.begin(), std::ranges::find_if_not(line, is_in_word)));
    std::erase_if(line, [](char c) { return c == ' ' || c == '\t'; });
    const std::uint64_t whole = std::hash<std::string>()(line);
    keys.push_back({whole, whole, whole, root, root});
  }
  return keys;
}

/// Marks what lies between the words that both lines begin and end with.
void mark_middle(DiffEntry& entry, const std::string& a, const std::string& b) {
  std::size_t head = std::ranges::mismatch(a, b).in1 - a.begin();
  while (head > 0 && is_in_word(a[head - 1])) --head;
  std::size_t tail = 0;
  while (head + tail < std::min(a.size(), b.size()) &&
         a[a.size() - 1 - tail] == b[b.size() - 1 - tail])
    ++tail;
  while (tail > 0 && is_in_word(a[a.size() - tail])) --tail;
  for (const int side : {0, 1}) {
    const std::string& line = side == 0 ? a : b;
    entry.sides[side] = {{line.substr(0, head)},
                         {line.substr(head, line.size() - head - tail),
                          side == 0 ? Tone::removed_part : Tone::added_part},
                         {line.substr(line.size() - tail)}};
  }
}

}  // namespace

std::vector<DiffEntry> diff_sources(const std::string& a, const std::string& b) {
  const ptx::Both<Strings> lines{lines_of(a), lines_of(b)};
  std::vector<DiffEntry> entries;
  ptx::Both<std::size_t> next{};
  // What lies between two matches stands side by side, as far as both sides have lines.
  const auto advance_to = [&](const ptx::Both<std::size_t>& end) {
    while (next != end) {
      DiffEntry& entry = entries.emplace_back();
      for (const int side : {0, 1}) {
        if (next[side] == end[side]) {
          entry.mark = side == 0 ? '>' : '<';
          continue;
        }
        entry.sides[side] = {{lines[side][next[side]]}};
        entry.numbers[side] = std::to_string(++next[side]);
      }
      if (entry.mark != ' ' || lines[0][next[0] - 1] == lines[1][next[1] - 1]) continue;
      entry.mark = '|';
      mark_middle(entry, lines[0][next[0] - 1], lines[1][next[1] - 1]);
    }
  };
  for (const ptx::Match& match : ptx::align(keys_of(lines[0]), keys_of(lines[1]))) {
    advance_to({match.a, match.b});
    advance_to({match.a + std::size_t{1}, match.b + std::size_t{1}});
  }
  advance_to({lines[0].size(), lines[1].size()});
  return entries;
}

}  // namespace twinkern::html
