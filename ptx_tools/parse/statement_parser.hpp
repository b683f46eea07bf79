#pragma once

#include "ptx_tools/parse/cursor.hpp"

namespace twinkern::ptx {

/// Reads single statements at a cursor, and appends them to a module. Throws SyntaxError.
class StatementParser {
 public:
  StatementParser(Cursor& cursor, Module& module) : cursor_(cursor), module_(module) {}

  /// The cursor must be at a name or a guard.
  void instruction_or_label();
  /// The cursor must be at a directive, which may begin a declaration.
  void directive(bool in_function);
  void parameter();
  void attribute();
  /// Reads a statement that consists of one token.
  void single(StatementKind kind);
  /// Skips from the opening bracket at the cursor to just after its matching bracket.
  void skip_brackets();

 private:
  enum class Grammar : std::uint8_t {
    expression,  ///< An operand is values with operators between them.
    free,        ///< An operand is any tokens.
    line,        ///< An operand is any tokens up to the end of the line.
    attribute    ///< An operand is any tokens up to the next directive or the body.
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
