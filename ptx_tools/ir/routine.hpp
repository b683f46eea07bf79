#pragma once

#include <cstdint>
#include <limits>
#include <string>
#include <string_view>
#include <vector>

#include "ptx_tools/ir/classes.hpp"
#include "ptx_tools/parse/module.hpp"

// A routine is a function of PTX or SASS as counts, diffs and graphs see it: the lines that bear on
// what it does, with their names resolved.
namespace twinkern::ptx {

constexpr std::uint32_t none = std::numeric_limits<std::uint32_t>::max();

enum class SymbolKind : std::uint8_t {
  reg,
  label,
  /// A variable is declared in the function. Tables of targets and prototypes count as variables.
  variable,
  parameter,  ///< A parameter is identified by its position.
  global,     ///< A global is a variable of the module.
  function
};

struct Symbol {
  std::string name;
  SymbolKind kind = SymbolKind::reg;
  /// This text stands for the symbol in a line's shape; for a register it gives the width.
  std::string shape{};
};

enum class Role : std::uint8_t {
  read,
  address,  ///< The symbol is read between square brackets.
  write,    ///< A label or a declaration also writes its name.
  update    ///< An update writes in part or under a guard, so the old value may live on.
};

/// A Ref is one mention of a symbol.
struct Ref {
  std::uint32_t symbol = 0;
  /// A register that is used for one thing and then another has a value for each.
  std::uint32_t value = 0;
  std::uint32_t field = 0;
  Span text{};
  Role role = Role::read;

  [[nodiscard]] bool reads() const { return role != Role::write; }
  [[nodiscard]] bool writes() const { return role >= Role::write; }
};

enum class LineKind : std::uint8_t { instruction, label, declaration, directive };

enum class Jump : std::uint8_t { never, branch, leave };

struct SourceLine {
  std::uint32_t file = 0;
  std::uint32_t line = 0;  ///< The line is 0 where it is not known.

  bool operator==(const SourceLine&) const = default;
};

constexpr std::uint32_t guard_field = 0;
constexpr std::uint32_t opcode_field = 1;
constexpr std::uint32_t first_operand_field = 2;

struct Line {
  LineKind kind = LineKind::instruction;
  Jump jump = Jump::never;
  Class group{};
  std::uint32_t bytes = 0;
  std::uint32_t number = 0;  ///< The number is the line in the PTX text, or the address in SASS.
  SourceLine source{};
  std::string text{};
  /// The shape is the text without the names of symbols, and with one spelling for each number. A
  /// newline begins each field.
  std::string shape{};
  std::vector<Span> fields{};  ///< The fields are the guard, the opcode, and then each operand.
  std::vector<Ref> refs{};

  [[nodiscard]] std::string_view view(Span span) const {
    return std::string_view(text).substr(span.begin, span.size);
  }
  [[nodiscard]] std::string_view field(std::size_t index) const {
    return index < fields.size() ? view(fields[index]) : "";
  }
  [[nodiscard]] std::string_view opcode() const { return field(opcode_field); }
  [[nodiscard]] bool is_guarded() const { return fields[guard_field].size > 0; }
  [[nodiscard]] bool is_instruction() const { return kind == LineKind::instruction; }
};

struct Routine {
  std::string name;
  bool is_entry = false;
  bool is_sass = false;
  std::vector<Line> lines{};
  std::vector<Symbol> symbols{};
  /// `writers` lists, for each value, the lines that write it.
  std::vector<std::vector<std::uint32_t>> writers{};
  std::string encoding{};  ///< Only SASS has an encoding, which includes the scheduling bits.

  [[nodiscard]] SymbolKind kind_of(const Ref& ref) const { return symbols[ref.symbol].kind; }
};

/// Writes a line's text, shape, fields and refs in step.
class LineWriter {
 public:
  explicit LineWriter(Line& line) : line_(line) {}

  void begin_field(std::string_view separator) {
    line_.text += separator;
    line_.shape += '\n';
    line_.fields.push_back({size(), 0});
  }

  void add(std::string_view text, std::string_view shape) {
    line_.text += text;
    line_.shape += shape;
    line_.fields.back().size += text.size();
  }

  void add_ref(std::string_view text, std::string_view shape, std::uint32_t symbol, Role role) {
    const auto field = static_cast<std::uint32_t>(line_.fields.size() - 1);
    line_.refs.push_back(
        {symbol, 0, field, {size(), static_cast<std::uint32_t>(text.size())}, role});
    add(text, shape);
  }

 private:
  [[nodiscard]] std::uint32_t size() const { return line_.text.size(); }

  Line& line_;
};

}  // namespace twinkern::ptx
