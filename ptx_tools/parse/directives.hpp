#pragma once

#include <algorithm>
#include <initializer_list>
#include <string_view>

// These functions class the directives of PTX ISA 1.4 to 9.x by where they may stand.
namespace twinkern::ptx {

inline bool is_any(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

inline bool is_linkage(std::string_view word) {
  return is_any(word, {".visible", ".extern", ".weak", ".common"});
}

inline bool is_function_word(std::string_view word) { return word == ".entry" || word == ".func"; }

inline bool is_state_space(std::string_view word) {
  return is_any(
      word, {".reg", ".param", ".local", ".shared", ".global", ".const", ".tex", ".surf", ".sreg"});
}

inline bool is_header(std::string_view word) {
  return is_any(word, {".version", ".target", ".address_size"});
}

inline bool is_debug(std::string_view word) { return is_any(word, {".loc", ".file", ".section"}); }

/// A table directive follows a label, which is its name.
inline bool is_table(std::string_view word) {
  return is_any(word, {".branchtargets", ".calltargets", ".callprototype"});
}

inline bool is_attribute(std::string_view word) {
  return is_any(word, {".maxnreg", ".maxntid", ".reqntid", ".minnctapersm", ".maxnctapersm",
                       ".noreturn", ".reqnctapercluster", ".explicitcluster", ".maxclusterrank",
                       ".blocksareclusters", ".abi_preserve", ".abi_preserve_control"});
}

inline bool needs_semicolon(std::string_view word) {
  return is_table(word) || is_any(word, {".pragma", ".alias"});
}

inline bool is_known_directive(std::string_view word) {
  return is_debug(word) || is_header(word) || needs_semicolon(word) || is_attribute(word);
}

}  // namespace twinkern::ptx
