#pragma once

#include <map>
#include <set>

#include "core/util/text.hpp"

namespace twinkern::pair {

/// The words are C source without comments, strings and directives. A name or a number is one word,
/// and so is each other sign.
struct Tokens {
  Strings words{};
  /// The map gives what each #define without parameters stands for, under every #if.
  std::map<std::string, std::set<std::string>> macros{};
};

Tokens tokenise(const std::string& source);

/// Gives the index of the bracket that closes the one at `open`, or the end where none does. Gives
/// `open` itself where that word is no opening bracket.
std::size_t closing(const Strings& words, std::size_t open);
Strings slice(const Strings& words, std::size_t first, std::size_t end);
/// Splits at each `sign` that is outside all brackets.
std::vector<Strings> split_at(const Strings& words, const std::string& sign);

}  // namespace twinkern::pair
