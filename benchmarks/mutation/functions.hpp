#pragma once

#include "benchmarks/mutation/corpus.hpp"

// A kernel source as functions of tokens. Spacing tells a product from a pointer and a difference
// from a sign, so the source must be as clang-format leaves it.
namespace twinkern::mutation {

struct Token {
  std::string text;
  std::size_t offset = 0;
  bool follows_space = false;
  /// It must stay as it is. Tokens that only some settings compile start so.
  bool is_fixed = false;
};

/// A function, or a macro.
struct Function {
  std::string name;
  bool is_macro = false;
  std::vector<Token> tokens{};  ///< its parameters in their brackets, and then its body
  std::size_t body = 0;

  /// Empty outside the tokens.
  [[nodiscard]] const std::string& text(std::size_t at) const;
  [[nodiscard]] bool is_name(std::size_t at) const;
  /// The place of the bracket that pairs with the one at `at`; `at` itself for any other token.
  [[nodiscard]] std::size_t partner(std::size_t at) const;
  /// The last token of the statement that starts at `first`, with all that it governs.
  [[nodiscard]] std::size_t statement_end(std::size_t first) const;
  /// The commas between the brackets that open at `open`, and both brackets.
  [[nodiscard]] std::vector<std::size_t> separators(std::size_t open) const;
  /// Whether the name at `at` is declared there.
  [[nodiscard]] bool is_declared(std::size_t at) const;
  /// Whether the name at `at`, or an element or member of it, is given a value there.
  [[nodiscard]] bool is_assigned(std::size_t at) const;
};

/// The launched kernels, and the functions and macros that they reach.
std::vector<Function> launched_functions(const Side& side);

}  // namespace twinkern::mutation
