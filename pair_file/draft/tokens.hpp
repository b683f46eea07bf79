#pragma once

#include <map>
#include <set>

#include "core/util/text.hpp"

namespace twinkern::pair {

/// C source without comments, strings and directives: names and numbers, and each other sign alone.
struct Tokens {
  Strings words{};
  /// What each #define without parameters stands for, under every #if.
  std::map<std::string, std::set<std::string>> macros{};
};

Tokens tokenise(const std::string& source);

/// The place of the bracket that closes the one at `open`; the end, where there is none.
std::size_t closing(const Strings& words, std::size_t open);
Strings slice(const Strings& words, std::size_t first, std::size_t end);
/// At each `sign` outside all brackets.
std::vector<Strings> split_at(const Strings& words, const std::string& sign);

}  // namespace twinkern::pair
