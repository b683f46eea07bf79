#pragma once

#include <cstdint>

#include "core/util/text.hpp"

namespace twinkern::html {

/// A token is a name, a number, a quoted text or an operator of C or C++ source.
struct SourceToken {
  std::string text;
  std::size_t begin = 0;  ///< The token stands for the bytes from `begin` up to `end`.
  std::size_t end = 0;
  bool is_respelled = false;  ///< Its text is the spelling that both APIs were brought to.
};
using SourceTokens = std::vector<SourceToken>;

/// A directive ends with this token, since a line break has a meaning there and nowhere else.
constexpr const char* directive_end = "\n";

/// Cuts source text into tokens, without its spacing and comments.
SourceTokens tokens_of(std::string_view text);

enum class SourceLanguage : std::uint8_t { other, cuda, opencl };
SourceLanguage language_of_file(const std::string& name);

/// Gives the words of CUDA and of OpenCL that mean the same one spelling, and drops those for which
/// the other API needs none. Whatever could change a result stays as it is.
SourceTokens in_common_spelling(const SourceTokens& tokens, SourceLanguage language);

}  // namespace twinkern::html
