#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

// A Module is a parsed PTX file. It keeps the text, and its parts are spans of that text.
namespace twinkern::ptx {

struct Span {
  std::uint32_t begin = 0;
  std::uint32_t size = 0;
};

/// A Range holds consecutive indices into a module's statements or operands.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::uint32_t size() const { return end - begin; }
  [[nodiscard]] auto indices() const { return std::views::iota(begin, end); }
};

enum class StatementKind : std::uint8_t {
  instruction,
  label,
  declaration,     ///< A declaration's head has the qualifiers, and each operand has one name.
  directive,       ///< A directive ends with a semicolon.
  bare_directive,  ///< A bare directive ends without a semicolon.
  raw,             ///< A raw statement is a line of the C preprocessor's, or an @@DWARF line.
  open,
  close
};

struct Statement {
  StatementKind kind = StatementKind::instruction;
  std::uint32_t line = 0;
  Span head{};   ///< The head is the opcode, label, directive or qualifiers.
  Span guard{};  ///< The guard is a predicate such as "@!%p1", or empty.
  Range operands{};
};

struct Function {
  Span head{};  ///< The head has the first directives, such as ".visible .entry".
  Span name{};
  std::uint32_t line = 0;
  bool is_entry = false;
  bool has_parameter_list = false;
  bool has_body = false;
  Range returns{};
  Range parameters{};
  Range attributes{};  ///< Attributes are directives such as .maxntid.
  Range body{};        ///< The body excludes the outer braces.
};

/// An Item is a function, or a statement outside any function.
struct Item {
  bool is_function = false;
  std::uint32_t index = 0;
};

struct Module {
  std::string text;  ///< The text has no trailing NULs.
  std::string version;
  std::string target;                          ///< The target is only the architecture: "sm_90".
  std::map<std::uint32_t, std::string> files;  ///< Each .file number maps to its path.
  std::vector<Item> items;
  std::vector<Function> functions;
  // Unlike a vector, a deque never holds its content twice while it grows.
  std::deque<Statement> statements;
  std::deque<Span> operands;

  [[nodiscard]] std::string_view view(Span span) const {
    return {text.data() + span.begin, span.size};
  }
  [[nodiscard]] std::string_view operand(const Statement& statement, std::uint32_t index) const {
    return view(operands[statement.operands.begin + index]);
  }
};

}  // namespace twinkern::ptx
