#include "core/util/source_words.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

namespace twinkern::c_source {
namespace {

bool is_word_letter(unsigned char c) { return std::isalnum(c) != 0 || c == '_' || c >= 0x80; }

std::size_t length_to(std::string_view text, std::string_view last, std::size_t from) {
  const std::size_t found = text.find(last, from);
  return found == std::string::npos ? text.size() : found + last.size();
}

std::size_t quoted_length(std::string_view text) {
  for (std::size_t end = 1; end < text.size() && text[end] != '\n'; ++end) {
    if (text[end] == text[0]) return end + 1;
    if (text[end] == '\\') ++end;
  }
  return 1;
}

std::size_t word_length(std::string_view text) {
  if (text[0] == '"' || text[0] == '\'') return quoted_length(text);
  if (!is_word_letter(text[0])) return 1;
  const bool is_number = std::isdigit(static_cast<unsigned char>(text[0])) != 0;
  const std::size_t end =
      std::ranges::find_if_not(
          text, [&](char c) { return is_word_letter(c) || (is_number && c == '\''); }) -
      text.begin();
  if (!text.substr(end).starts_with('"') ||
      !contains({"R", "LR", "uR", "UR", "u8R"}, text.substr(0, end)))
    return end;
  const std::size_t open = std::min(text.find('(', end), text.size());
  return length_to(text, ')' + std::string(text.substr(end + 1, open - end - 1)) + '"', open);
}

/// Gives the length of the comment, blank or continued line end that begins the text, or 0.
std::size_t gap_length(std::string_view text) {
  if (text.starts_with("//")) return std::min(text.find('\n'), text.size());
  if (text.starts_with("/*")) return length_to(text, "*/", 2);
  if (text.starts_with("\\\n")) return 2;
  return std::isspace(static_cast<unsigned char>(text[0])) != 0 ? 1 : 0;
}

class WordReader {
 public:
  explicit WordReader(std::string library_folder) : library_folder_(std::move(library_folder)) {}

  Words read(std::string_view text) {
    bool starts_line = true;
    while (place_.offset < text.size()) {
      const std::string_view rest = text.substr(place_.offset);
      const std::size_t gap = gap_length(rest);
      const std::string_view piece = rest.substr(0, gap > 0 ? gap : word_length(rest));
      if (gap == 0) add_word(piece, starts_line);
      starts_line = piece == "\n" || (starts_line && gap > 0);
      place_.offset += piece.size();
      place_.line += std::ranges::count(piece, '\n');
      if (piece == "\n") end_directive();
    }
    end_directive();
    return std::move(source_);
  }

 private:
  void add_word(std::string_view word, bool starts_line) {
    if (is_in_directive_) {
      source_.directives.back().words.emplace_back(word);
    } else if (starts_line && word == "#") {
      is_in_directive_ = true;
      source_.directives.push_back({{}, place_});
    } else if (!is_library_[place_.file]) {
      source_.words.emplace_back(word);
      source_.places.push_back(place_);
    }
  }

  void end_directive() {
    if (!std::exchange(is_in_directive_, false)) return;
    const Strings& all = source_.directives.back().words;
    const Strings words = slice(all, !all.empty() && all[0] == "line" ? 1 : 0, all.size());
    if (words.size() < 2 || is_identifier(words[0]) || words[1].size() < 2 || words[1][0] != '"')
      return;
    const std::string name = words[1].substr(1, words[1].size() - 2);
    place_.line = std::strtoul(words[0].c_str(), nullptr, 10);
    place_.file = std::ranges::find(source_.files, name) - source_.files.begin();
    if (place_.file == source_.files.size()) {
      // A later marker of a user's file has the flag 3 too, where a system's macro is expanded.
      source_.files.push_back(name);
      is_library_.push_back(contains(slice(words, 2, words.size()), "3") ||
                            (!library_folder_.empty() && name.starts_with(library_folder_)));
      if (!is_library_.back()) source_.users_files.push_back(name);
    }
    source_.directives.pop_back();
  }

  std::string library_folder_;
  Words source_;
  Place place_{.line = 1};
  std::vector<bool> is_library_{false};
  bool is_in_directive_ = false;
};

}  // namespace

Words read_words(const std::string& text, const std::string& library_folder) {
  return WordReader(library_folder).read(text);
}

std::string with_words(const std::string& text, const Words& source, const Strings& edited) {
  std::string result;
  std::size_t done = 0;
  for (std::size_t at = 0; at < edited.size(); ++at) {
    const std::string& word = source.words[at];
    if (edited[at] == word) continue;
    result.append(text, done, source.places[at].offset - done);
    result += fmt::format("{:<{}}", edited[at], word.size());
    result.append(std::ranges::count(word, '\n'), '\n');
    done = source.places[at].offset + word.size();
  }
  return result.append(text, done);
}

std::size_t closing(const Strings& words, std::size_t open) {
  static const std::map<std::string, std::string> closers{
      {"(", ")"}, {"{", "}"}, {"<", ">"}, {"[", "]"}};
  if (open >= words.size() || !closers.contains(words[open])) return open;
  const std::string& closer = closers.at(words[open]);
  std::size_t at = open;
  for (int depth = 0; at < words.size(); ++at) {
    if (words[at] == words[open]) ++depth;
    if (words[at] == closer && --depth == 0) break;
  }
  return at;
}

Strings slice(const Strings& words, std::size_t first, std::size_t end) {
  Strings part;
  for (std::size_t at = first; at < std::min(end, words.size()); ++at) part.push_back(words[at]);
  return part;
}

std::vector<Strings> split_at_commas(const Strings& words) {
  std::vector<Strings> parts;
  std::size_t first = 0;
  for (std::size_t at = 0; at < words.size(); ++at) {
    // A `<` that nothing closes is a comparison or a shift.
    if (const std::size_t end = closing(words, at); end < words.size()) at = end;
    if (words[at] != ",") continue;
    parts.push_back(slice(words, first, at));
    first = at + 1;
  }
  if (first < words.size()) parts.push_back(slice(words, first, words.size()));
  return parts;
}

}  // namespace twinkern::c_source
