#include "emulator/decode/operand_syntax.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <charconv>

namespace twinkern::emulator {
namespace {

using ptx::Cursor;
using ptx::TokenKind;

/// Reads the constant expressions of PTX, less comparisons, casts and `?:`, which no compiler
/// emits.
class TermReader {
 public:
  explicit TermReader(Cursor& cursor) : cursor_(cursor) {}

  Term expression(std::size_t level = 0) {
    static constexpr std::array<std::string_view, 6> operators{"|", "^", "&", "<>", "+-", "*/"};
    if (level == operators.size()) return unary();
    Term left = expression(level + 1);
    // A `|` after a name joins two destinations.
    while (cursor_.at(TokenKind::mark) && (level > 0 || left.name.empty()) &&
           operators[level].find(cursor_.token().text[0]) != std::string_view::npos) {
      const ptx::Token sign = cursor_.take();
      if (sign.is('<') || sign.is('>')) cursor_.expect(sign.text[0], "a shift");
      left = combine(left, sign, expression(level + 1));
    }
    return left;
  }

 private:
  [[nodiscard]] Term combine(Term left, const ptx::Token& sign, const Term& right) const {
    const char mark = sign.text[0];
    if (left.literal != Term::Literal::integer || right.literal != Term::Literal::integer ||
        !right.name.empty() || (!left.name.empty() && mark != '+' && mark != '-') ||
        (mark == '/' && static_cast<std::int64_t>(right.value) <= 0))
      cursor_.fail(sign, "this is no constant expression that the emulator knows");
    const auto number = static_cast<std::int64_t>(left.value);
    const std::uint64_t shift = std::min<std::uint64_t>(right.value, 63);
    if (mark == '|') left.value |= right.value;
    if (mark == '^') left.value ^= right.value;
    if (mark == '&') left.value &= right.value;
    if (mark == '<') left.value <<= shift;
    if (mark == '>') left.value = number >> shift;
    if (mark == '+') left.value += right.value;
    if (mark == '-') left.value -= right.value;
    if (mark == '*') left.value *= right.value;
    if (mark == '/') left.value = number / static_cast<std::int64_t>(right.value);
    return left;
  }

  Term unary() {
    constexpr unsigned most_nested = 64;
    if (++depth_ > most_nested) cursor_.fail(cursor_.token(), "the expression nests too deeply");
    const bool has_sign = cursor_.at('-') || cursor_.at('+') || cursor_.at('!') || cursor_.at('~');
    const Term term = has_sign ? signed_term() : primary();
    --depth_;
    return term;
  }

  Term signed_term() {
    const ptx::Token sign = cursor_.take();
    Term term = unary();
    if (!term.name.empty()) {
      if (!sign.is('!')) cursor_.fail(sign, "only a constant can have a sign");
      term.is_negated = !term.is_negated;
    } else if (term.literal != Term::Literal::integer) {
      if (sign.is('-'))
        term.value ^= std::uint64_t{1} << (term.literal == Term::Literal::f32 ? 31U : 63U);
    } else if (sign.is('!')) {
      term.value = term.value == 0 ? 1 : 0;
    } else if (!sign.is('+')) {
      term.value = ~term.value + (sign.is('-') ? 1 : 0);
    }
    return term;
  }

  Term bracketed() {
    cursor_.expect('(', "a value");
    const Term term = expression();
    cursor_.expect(')', "')'");
    return term;
  }

  Term primary() {
    if (cursor_.at(TokenKind::number)) {
      const Term literal = number(cursor_.take());
      if (!cursor_.at('(')) return literal;
      Term masked = bracketed();
      masked.byte_mask = literal.value;
      return masked;
    }
    if (!cursor_.at(TokenKind::name)) return bracketed();
    const std::string_view name = cursor_.take().text;
    if (name == "WARP_SZ") return {.value = 32};
    if (name != "generic" || !cursor_.at('(')) return {name};
    Term generic = bracketed();
    generic.is_generic = true;
    return generic;
  }

  [[nodiscard]] Term number(const ptx::Token& token) const {
    const std::string_view text = token.text;
    if (const auto integer = ptx::integer_value(text)) return {.value = *integer};
    const std::string_view start = text.substr(0, 2);
    const bool is_f32 = text.size() == 10 && (start == "0f" || start == "0F");
    const bool is_f64 = text.size() == 18 && (start == "0d" || start == "0D");
    Term term{.literal = is_f32 ? Term::Literal::f32 : Term::Literal::f64};
    double real = 0;
    const std::from_chars_result read =
        is_f32 || is_f64 ? std::from_chars(token.begin() + 2, token.end(), term.value, 16)
                         : std::from_chars(token.begin(), token.end(), real);
    if (read.ec != std::errc() || read.ptr != token.end()) cursor_.fail(token, "this is no number");
    if (!is_f32 && !is_f64) term.value = std::bit_cast<std::uint64_t>(real);
    return term;
  }

  Cursor& cursor_;
  unsigned depth_ = 0;
};

void read_terms(Cursor& cursor, char closer, std::vector<Term>& terms) {
  if (cursor.accept(closer)) return;
  do {
    if (closer == ']' && cursor.accept('{')) {
      read_terms(cursor, '}', terms);
    } else {
      terms.push_back(read_term(cursor));
    }
  } while (cursor.accept(','));
  cursor.expect(closer, "a closing bracket");
}

}  // namespace

std::optional<std::uint64_t> Term::bits_as(Type type) const {
  if (literal == Literal::integer) {
    const auto number = static_cast<std::int64_t>(value);
    if (type == Type::f32) return std::bit_cast<std::uint32_t>(static_cast<float>(number));
    if (type == Type::f64) return std::bit_cast<std::uint64_t>(static_cast<double>(number));
    if (is_real(type)) return std::nullopt;
    return value;
  }
  const unsigned bits = bits_of(type);
  if (bits == (literal == Literal::f32 ? 32 : 64)) return value;
  if (type == Type::f32)
    return std::bit_cast<std::uint32_t>(static_cast<float>(std::bit_cast<double>(value)));
  if (type != Type::f64) return std::nullopt;
  return std::bit_cast<std::uint64_t>(
      static_cast<double>(std::bit_cast<float>(static_cast<std::uint32_t>(value))));
}

Term read_term(Cursor& cursor) { return TermReader(cursor).expression(); }

OperandSyntax read_operand(std::string_view text, bool is_of_call) {
  Cursor cursor(text);
  OperandSyntax operand;
  if (cursor.accept('{')) {
    operand.form = OperandSyntax::Form::list;
    read_terms(cursor, '}', operand.terms);
  } else if (cursor.accept('[')) {
    operand.form = OperandSyntax::Form::address;
    read_terms(cursor, ']', operand.terms);
  } else if (is_of_call && cursor.accept('(')) {
    operand.form = OperandSyntax::Form::arguments;
    read_terms(cursor, ')', operand.terms);
  } else {
    operand.terms.push_back(read_term(cursor));
    if (cursor.accept('|')) operand.terms.push_back(read_term(cursor));
  }
  cursor.expect(TokenKind::end, "the end of the operand");
  return operand;
}

}  // namespace twinkern::emulator
