#pragma once

#include "core/util/source_words.hpp"

// These functions only find where declarations begin and end, so that some can be kept from a
// compiler that would refuse them. What a declaration means is left to the compiler.
namespace twinkern::c_source {

/// A Declaration is a range of words. A function's definition ends with its body, and any other
/// declaration with its semicolon.
struct Declaration {
  std::size_t first = 0;
  std::size_t end = 0;
  std::size_t brace = 0;  ///< The body or the first braces open here. Without any, this is `end`.
  bool is_function_definition = false;
  /// The head is what precedes the braces, without attributes and the `template <...>` in front.
  Strings head{};
  std::string function{};  ///< This is the name of a function that is defined or declared.
  std::string scope{};     ///< The scope is the namespaces around it, as in "a::b::".

  [[nodiscard]] bool defines_type() const;
};

/// Gives the declarations between two words, with those in namespaces and `extern "C"` blocks.
std::vector<Declaration> declarations_in(const Strings& words, std::size_t first = 0,
                                         std::size_t end = SIZE_MAX);

/// Gives the index after the attribute that begins at this word, or `at` where none does.
std::size_t after_attribute(const Strings& words, std::size_t at);

}  // namespace twinkern::c_source
