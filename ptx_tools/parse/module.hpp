#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <ranges>
#include <string>
#include <string_view>
#include <vector>

// A parsed PTX file. It keeps the text, and all its parts are places in that text.
namespace twinkern::ptx {

struct Span {
  std::uint32_t begin = 0;
  std::uint32_t size = 0;
};

/// Of statements or operands.
struct Range {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::uint32_t size() const { return end - begin; }
  [[nodiscard]] auto indices() const { return std::views::iota(begin, end); }
};

enum class StatementKind : std::uint8_t {
  instruction,
  label,
  declaration,     ///< the head holds the qualifiers, and each operand declares one name
  directive,       ///< ends with a semicolon
  bare_directive,  ///< ends without one
  raw,             ///< a line of the C preprocessor's, or @@DWARF
  open,
  close
};

struct Statement {
  StatementKind kind = StatementKind::instruction;
  std::uint32_t line = 0;
  Span head{};   ///< the opcode, label, directive or qualifiers
  Span guard{};  ///< "@!%p1"
  Range operands{};
};

struct Function {
  Span head{};  ///< ".visible .entry"
  Span name{};
  std::uint32_t line = 0;
  bool is_entry = false;
  bool has_parameter_list = false;
  bool has_body = false;
  Range returns{};
  Range parameters{};
  Range attributes{};  ///< .maxntid and the like
  Range body{};        ///< without the outer braces
};

/// A function, or a statement outside any.
struct Item {
  bool is_function = false;
  std::uint32_t index = 0;
};

struct Module {
  std::string text;  ///< without a byte-order mark or trailing NULs
  std::string version;
  std::string target;                          ///< the architecture alone: "sm_90"
  std::map<std::uint32_t, std::string> files;  ///< of .file, by number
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
