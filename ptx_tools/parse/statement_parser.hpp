#pragma once

#include "ptx_tools/parse/cursor.hpp"

namespace twinkern::ptx {

/// Reads single statements at a cursor, and appends them to a module. Throws SyntaxError.
class StatementParser {
 public:
  StatementParser(Cursor& cursor, Module& module) : cursor_(cursor), module_(module) {}

  /// At a name or a guard.
  void instruction_or_label();
  /// At a directive. It may begin a declaration.
  void directive(bool in_function);
  void parameter();
  void attribute();
  /// A statement that is its one token.
  void single(StatementKind kind);
  /// At an opening bracket: takes all up to its match.
  void skip_brackets();

 private:
  enum class Grammar : std::uint8_t {
    expression,  ///< values with operators between them
    free,        ///< any tokens
    line,        ///< any tokens, up to the end of the line
    attribute    ///< any tokens, up to the next directive or the body
  };

  void count_part(const Token& first);
  Statement& begin(StatementKind kind, const Token& first);
  void add_operand(const Token& first);
  void operand(Grammar grammar);
  void operands(Grammar grammar);
  void expression_step(bool& after_value, std::size_t depth) const;
  [[nodiscard]] bool ends_operand(Grammar grammar) const;
  void bracket_step(std::string& closers);
  void qualifiers();
  void declarator();
  void header(std::string_view name);
  void debug(std::string_view name);
  void unknown(bool in_function);

  Cursor& cursor_;
  Module& module_;
  std::uint32_t operand_count_ = 0;
  std::size_t parts_ = 0;
  Statement* statement_ = nullptr;
};

}  // namespace twinkern::ptx
