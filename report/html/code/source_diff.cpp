#include <algorithm>
#include <cctype>

#include "ptx_tools/diff/align.hpp"
#include "report/html/code/code_parts.hpp"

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

/// Cuts a line into words, with each character outside a word as a piece of its own.
Strings words_of(const std::string& line) {
  Strings words;
  for (const char c : line) {
    if (words.empty() || !is_in_word(c) || !is_in_word(words.back().back())) words.emplace_back();
    words.back() += c;
  }
  return words;
}

/// Marks the words that the other line lacks.
void mark_words(DiffEntry& entry, const std::string& a, const std::string& b) {
  const ptx::Both<Strings> words{words_of(a), words_of(b)};
  ptx::Both<std::vector<ptx::Keys>> keys;
  ptx::Both<std::vector<bool>> shared;
  for (const int side : {0, 1}) {
    for (const std::string& word : words[side]) {
      const std::uint64_t hash = std::hash<std::string>()(word);
      keys[side].push_back({hash, hash, hash, hash, hash});
    }
    shared[side].resize(words[side].size());
  }
  for (const ptx::Match& match : ptx::align(keys[0], keys[1]))
    shared[0][match.a] = shared[1][match.b] = true;
  for (const int side : {0, 1}) {
    std::vector<Cell>& pieces = entry.sides[side] = {{}};
    const Tone marked = side == 0 ? Tone::removed_part : Tone::added_part;
    for (std::size_t i = 0; i < words[side].size(); ++i) {
      const Tone tone = shared[side][i] ? Tone::plain : marked;
      if (tone != pieces.back().tone) pieces.push_back({"", tone});
      pieces.back().text += words[side][i];
    }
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
      mark_words(entry, lines[0][next[0] - 1], lines[1][next[1] - 1]);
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
