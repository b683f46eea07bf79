#include "pair_file/draft/tokens.hpp"

#include <algorithm>

namespace twinkern::pair {
namespace {

std::string without_comments(const std::string& text) {
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (text.compare(at, 2, "//") == 0) {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (text.compare(at, 2, "/*") == 0) {
      at = std::min(text.find("*/", at + 2), text.size()) + 1;
      plain += ' ';
    } else if (const char quote = text[at]; quote == '"' || quote == '\'') {
      for (++at; at < text.size() && text[at] != quote && text[at] != '\n'; ++at)
        at += text[at] == '\\' ? 1 : 0;
      if (at < text.size() && text[at] == '\n') plain += '\n';
    } else {
      plain += text[at];
    }
  }
  return plain;
}

Strings words_of(const std::string& line) {
  const auto is_letter = [](unsigned char c) {
    return std::isalnum(c) != 0 || c == '_' || c >= 0x80;
  };
  Strings words;
  for (std::size_t at = 0; at < line.size(); ++at) {
    if (at > 0 && is_letter(line[at]) && is_letter(line[at - 1])) {
      words.back() += line[at];
    } else if (std::isspace(static_cast<unsigned char>(line[at])) == 0) {
      words.emplace_back(1, line[at]);
    }
  }
  return words;
}

}  // namespace

Tokens tokenise(const std::string& source) {
  Tokens tokens;
  for (const std::string& line : split(without_comments(replace_all(source, "\\\n", "")), '\n')) {
    const Strings words = words_of(line);
    if (words.empty() || words[0] != "#") {
      tokens.words.insert(tokens.words.end(), words.begin(), words.end());
    } else if (words.size() > 3 && words[1] == "define" &&
               line.find(words[2] + '(') == std::string::npos) {
      tokens.macros[words[2]].insert(join(slice(words, 3, words.size()), " "));
    }
  }
  return tokens;
}

std::size_t closing(const Strings& words, std::size_t open) {
  const std::map<std::string, std::string> closers{{"(", ")"}, {"{", "}"}, {"<", ">"}, {"[", "]"}};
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

std::vector<Strings> split_at(const Strings& words, const std::string& sign) {
  std::vector<Strings> parts;
  std::size_t first = 0;
  for (std::size_t at = 0; at < words.size(); at = closing(words, at) + 1) {
    if (words[at] != sign) continue;
    parts.push_back(slice(words, first, at));
    first = at + 1;
  }
  if (first < words.size()) parts.push_back(slice(words, first, words.size()));
  return parts;
}

}  // namespace twinkern::pair
