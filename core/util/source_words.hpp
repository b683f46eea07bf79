#pragma once

#include "core/util/text.hpp"

namespace twinkern::c_source {

struct Place {
  std::size_t offset = 0;
  std::size_t line = 0;
  std::size_t file = 0;  ///< The file is an index into `Words::files`.
};

struct Directive {
  Strings words{};  ///< The words begin after the `#`.
  Place place{};
};

/// Words are C or C++ source without its comments. A name, a number or a quoted text is one word,
/// and so is each other sign.
struct Words {
  Strings words{};
  std::vector<Place> places{};
  std::vector<Directive> directives{};
  /// Line markers and `#line` name the files. The first, which has no name, precedes them.
  Strings files{""};
  Strings users_files{};  ///< These are the files that are not left out.
};

/// Reads source text, or a preprocessor's output. Of that it leaves out the system's headers, and
/// those whose paths begin with `library_folder`.
Words read_words(const std::string& text, const std::string& library_folder = "");

/// Gives the text that `source` was read from, with `edited` in place of its words. Every line
/// keeps its number.
std::string with_words(const std::string& text, const Words& source, const Strings& edited);

/// Gives the index of the bracket that closes the one at `open`, or the end where none does. Gives
/// `open` itself where that word is no opening bracket.
std::size_t closing(const Strings& words, std::size_t open);
Strings slice(const Strings& words, std::size_t first, std::size_t end);
/// Splits at each comma that is outside all brackets.
std::vector<Strings> split_at_commas(const Strings& words);

}  // namespace twinkern::c_source
