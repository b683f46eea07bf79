#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "emulator/code/type.hpp"
#include "ptx_tools/parse/cursor.hpp"

namespace twinkern::emulator {

/// A Term is a constant, or a name with a constant added to it.
struct Term {
  enum class Literal : std::uint8_t { integer, f32, f64 };

  std::string_view name{};
  std::uint64_t value = 0;  ///< A real number is held as its bits.
  Literal literal = Literal::integer;
  bool is_negated = false;  ///< The name has `!` before it.
  bool is_generic = false;  ///< An initialiser has `generic(name)`.
  /// An initialiser such as `0xFF00(name)` takes only these bits of an address.
  std::uint64_t byte_mask = 0;
  /// The term names this element of a vector register, or this half of one with 128 bits.
  std::optional<std::uint32_t> component{};

  /// Gives a constant's bits as a value of the type, or nothing where the two do not go together.
  [[nodiscard]] std::optional<std::uint64_t> bits_as(Type type) const;
};

struct OperandSyntax {
  enum class Form : std::uint8_t {
    plain,     ///< A plain operand is one term, or two joined by `|`.
    list,      ///< A list stands in braces.
    address,   ///< An address stands in square brackets, where a list within it adds its terms.
    arguments  ///< A call's arguments and results stand in round brackets.
  };
  Form form = Form::plain;
  std::vector<Term> terms{};
};

/// Both functions throw ptx::SyntaxError. The terms point into the text.
OperandSyntax read_operand(std::string_view text, bool is_of_call);
Term read_term(ptx::Cursor& cursor);

}  // namespace twinkern::emulator
