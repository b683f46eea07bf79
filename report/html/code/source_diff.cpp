#include "report/html/code/source_diff.hpp"

#include <algorithm>

#include "ptx_tools/diff/align.hpp"
#include "report/html/code/source_tokens.hpp"

namespace twinkern::html {
namespace {

using BothIndices = ptx::Both<std::size_t>;

/// One side of a diff holds a file's text, with its tokens and the tone of each byte.
struct SourceSide {
  SourceSide(const SourceFile& file, bool is_respelled)
      : text(replace_all(plain_text(file.text), "\r\n", "\n")),
        tokens(tokens_of(text)),
        tones(text.size(), Tone::quiet) {
    if (is_respelled) tokens = in_common_spelling(tokens, language_of_file(file.name));
    for (const SourceToken& token : tokens) {
      if (!token.is_respelled) paint(token, Tone::plain);
    }
    for (std::size_t at = 0; at < text.size(); at = std::min(text.find('\n', at), text.size()) + 1)
      line_starts.push_back(at);
    differs.resize(line_starts.size());
  }

  [[nodiscard]] std::size_t line_at(std::size_t offset) const {
    return std::ranges::upper_bound(line_starts, offset) - line_starts.begin() - 1;
  }
  [[nodiscard]] std::string_view line(std::size_t index) const {
    const std::string_view rest = std::string_view(text).substr(line_starts[index]);
    return rest.substr(0, rest.find('\n'));
  }

  void paint(const SourceToken& token, Tone tone) {
    for (std::size_t at = token.begin; at < token.end; ++at) tones[at] = tone;
  }
  void mark(const SourceToken& token, Tone tone) {
    paint(token, tone);
    const std::size_t last = line_at(std::max(token.end, token.begin + 1) - 1);
    for (std::size_t index = line_at(token.begin); index <= last; ++index) differs[index] = true;
  }

  /// A blank is marked only between two marked tokens, and else joins the piece before it.
  [[nodiscard]] std::vector<Cell> pieces(std::size_t index) const {
    const std::string_view whole = line(index);
    std::vector<Cell> out{{}};
    for (std::size_t at = 0; at < whole.size();) {
      const std::size_t word = std::min(whole.find_first_not_of(" \t", at), whole.size());
      const Tone tone = word < whole.size() ? tones[line_starts[index] + word] : Tone::plain;
      if (word > at && tone != out.back().tone && out.back().tone != Tone::plain)
        out.emplace_back();
      out.back().text += whole.substr(at, word - at);
      if (tone != out.back().tone) out.push_back({"", tone});
      out.back().text += whole.substr(word, 1);
      at = word + 1;
    }
    return out;
  }

  std::string text;
  SourceTokens tokens;
  std::vector<Tone> tones;
  std::vector<std::size_t> line_starts;
  std::vector<bool> differs;  ///< It is indexed by line.
};
using SourceSides = ptx::Both<SourceSide>;

ptx::Keys exact_keys(std::uint64_t hash) { return {hash, hash, hash, hash, hash}; }

/// Adds the equal items of two ranges, in order, to `matches`.
template <class HashOf>
void add_matches(std::vector<BothIndices>& matches, BothIndices begin, BothIndices end,
                 const HashOf& hash_of) {
  if (begin[0] == end[0] || begin[1] == end[1]) return;
  ptx::Both<std::vector<ptx::Keys>> keys;
  for (const int side : {0, 1}) {
    for (std::size_t i = begin[side]; i < end[side]; ++i)
      keys[side].push_back(exact_keys(hash_of(side, i)));
  }
  for (const ptx::Match& match : ptx::align(keys[0], keys[1]))
    matches.push_back({begin[0] + match.a, begin[1] + match.b});
}

/// Gives the index of each statement's first token, and then the number of tokens.
std::vector<std::size_t> statement_starts(const SourceTokens& tokens) {
  static const Strings ends{";", "{", "}", directive_end};
  std::vector<std::size_t> starts{0};
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    if (i + 1 == tokens.size() || contains(ends, tokens[i].text)) starts.push_back(i + 1);
  }
  return starts;
}

/// Whole statements are paired first, so that a missing one does not borrow its neighbours' tokens.
std::vector<BothIndices> matching_tokens(const SourceSides& sides) {
  const auto token_hash = [&](int side, std::size_t i) -> std::uint64_t {
    return std::hash<std::string>()(sides[side].tokens[i].text);
  };
  const ptx::Both<std::vector<std::size_t>> starts{statement_starts(sides[0].tokens),
                                                   statement_starts(sides[1].tokens)};
  std::vector<BothIndices> statements;
  add_matches(statements, {}, {starts[0].size() - 1, starts[1].size() - 1},
              [&](int side, std::size_t statement) {
                std::uint64_t hash = 0;
                for (auto i = starts[side][statement]; i < starts[side][statement + 1]; ++i)
                  hash = ptx::mix(hash, token_hash(side, i));
                return hash;
              });
  std::vector<BothIndices> matches;
  BothIndices next{};
  for (const auto& [a, b] : statements) {
    add_matches(matches, next, {starts[0][a], starts[1][b]}, token_hash);
    next = {starts[0][a + 1], starts[1][b + 1]};
    add_matches(matches, {starts[0][a], starts[1][b]}, next, token_hash);
  }
  add_matches(matches, next, {sides[0].tokens.size(), sides[1].tokens.size()}, token_hash);
  return matches;
}

void mark_unmatched(SourceSides& sides, const std::vector<BothIndices>& matches) {
  for (const int side : {0, 1}) {
    SourceSide& own = sides[side];
    std::vector<bool> is_matched(own.tokens.size());
    for (const BothIndices& match : matches) is_matched[match[side]] = true;
    for (std::size_t i = 0; i < own.tokens.size(); ++i) {
      if (!is_matched[i])
        own.mark(own.tokens[i], side == 0 ? Tone::removed_part : Tone::added_part);
    }
  }
}

/// Lines stand side by side where they share a token. Between those, equal comments and blank lines
/// do. The last pair is the end of both files.
std::vector<BothIndices> matching_lines(const SourceSides& sides,
                                        const std::vector<BothIndices>& tokens) {
  std::vector<BothIndices> lines;
  BothIndices next{};
  const auto add = [&](const BothIndices& pair) {
    if (pair[0] < next[0] || pair[1] < next[1]) return;
    add_matches(lines, next, pair, [&](int side, std::size_t i) -> std::uint64_t {
      return std::hash<std::string>()(trim(sides[side].line(i)));
    });
    lines.push_back(pair);
    next = {pair[0] + 1, pair[1] + 1};
  };
  for (const auto& [a, b] : tokens)
    add({sides[0].line_at(sides[0].tokens[a].begin), sides[1].line_at(sides[1].tokens[b].begin)});
  add({sides[0].line_starts.size(), sides[1].line_starts.size()});
  return lines;
}

/// Takes the next line of each side that has one before `end`.
DiffEntry take_entry(const SourceSides& sides, BothIndices& next, const BothIndices& end) {
  DiffEntry entry;
  bool differs = false;
  for (const int side : {0, 1}) {
    if (next[side] == end[side]) continue;
    differs = differs || sides[side].differs[next[side]];
    entry.sides[side] = sides[side].pieces(next[side]);
    entry.numbers[side] = std::to_string(++next[side]);
  }
  if (differs) entry.mark = entry.sides[0].empty() ? '>' : (entry.sides[1].empty() ? '<' : '|');
  return entry;
}

/// Gives the first and the last line of each definition of one of the kernels.
std::vector<BothIndices> kernel_lines(const SourceSide& side, const Strings& kernels) {
  std::vector<BothIndices> found;
  const SourceTokens& tokens = side.tokens;
  std::optional<std::size_t> name;
  int depth = 0;
  for (std::size_t i = 0; i < tokens.size(); ++i) {
    const std::string& text = tokens[i].text;
    if (!name && i + 1 < tokens.size() && tokens[i + 1].text == "(" && contains(kernels, text))
      name = i;
    if (!name) continue;
    depth += text == "{" ? 1 : (text == "}" ? -1 : 0);
    if (depth > 0 || (text != "}" && text != ";")) continue;
    if (text == "}")
      found.push_back({side.line_at(tokens[*name].begin), side.line_at(tokens[i].begin)});
    name.reset();
    depth = 0;
  }
  return found;
}

std::optional<std::size_t> entry_to_open(const std::vector<DiffEntry>& entries,
                                         const SourceSides& sides, const Strings& kernels) {
  std::optional<std::size_t> first;
  for (const int side : {0, 1}) {
    std::vector<std::size_t> entry_of_line;
    for (std::size_t i = 0; i < entries.size(); ++i) {
      if (!entries[i].sides[side].empty()) entry_of_line.push_back(i);
    }
    for (const auto& [from, to] : kernel_lines(sides[side], kernels)) {
      if (!first) first = entry_of_line[from];
      for (std::size_t i = entry_of_line[from]; i <= entry_of_line[to]; ++i) {
        if (entries[i].mark != ' ') return entry_of_line[from];
      }
    }
  }
  return first;
}

}  // namespace

SourceDiff diff_sources(const ptx::Both<SourceFile>& files, const Strings& kernels) {
  const SourceLanguage a = language_of_file(files[0].name);
  const SourceLanguage b = language_of_file(files[1].name);
  // Within one language, another qualifier or function is a change that somebody made on purpose.
  SourceDiff diff{.is_across_apis =
                      a != b && a != SourceLanguage::other && b != SourceLanguage::other};
  SourceSides sides{SourceSide(files[0], diff.is_across_apis),
                    SourceSide(files[1], diff.is_across_apis)};
  const std::vector<BothIndices> tokens = matching_tokens(sides);
  mark_unmatched(sides, tokens);
  BothIndices next{};
  for (const BothIndices& pair : matching_lines(sides, tokens)) {
    while (next != pair) diff.entries.push_back(take_entry(sides, next, pair));
    if (pair[0] < sides[0].line_starts.size())
      diff.entries.push_back(take_entry(sides, next, {pair[0] + 1, pair[1] + 1}));
  }
  diff.kernel_entry = entry_to_open(diff.entries, sides, kernels);
  return diff;
}

}  // namespace twinkern::html
