#pragma once

#include "benchmarks/mutation/corpus.hpp"

// A kernel source is read here as functions of tokens. Spacing tells a product from a pointer and a
// difference from a sign, so the source must be as clang-format leaves it.
namespace twinkern::mutation {

struct Token {
  std::string text;
  std::size_t offset = 0;
  bool follows_space = false;
  /// A fixed token gets no mistake. One that only some settings compile starts fixed, since a
  /// mistake there might never run.
  bool is_fixed = false;
};

/// A macro counts as a function, since kernels compute in both.
struct Function {
  std::string name;
  bool is_macro = false;
  /// The bracketed parameters come first, and the body starts at the index `body`.
  std::vector<Token> tokens{};
  std::size_t body = 0;

  /// The text is empty outside the tokens, so that callers may look past either end.
  [[nodiscard]] const std::string& text(std::size_t at) const;
  [[nodiscard]] bool is_name(std::size_t at) const;
  /// Returns the place of the matching bracket, or `at` for any other token, so that a scan can
  /// skip groups.
  [[nodiscard]] std::size_t partner(std::size_t at) const;
  /// A statement includes all that it governs, so a loop or a branch ends with its body.
  [[nodiscard]] std::size_t statement_end(std::size_t first) const;
  /// Both brackets are listed with the commas, so that each argument lies between two entries.
  [[nodiscard]] std::vector<std::size_t> separators(std::size_t open) const;
  [[nodiscard]] bool is_declared(std::size_t at) const;
  /// A write to an element or a member counts too, since it changes the named variable.
  [[nodiscard]] bool is_assigned(std::size_t at) const;
};

/// Only the launched kernels and what they reach are returned, since a mistake elsewhere never
/// runs.
std::vector<Function> launched_functions(const Side& side);

}  // namespace twinkern::mutation
