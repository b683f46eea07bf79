#include "ptx_tools/analysis/addresses.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ptx_tools/diff/align.hpp"
#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/parse/names.hpp"

namespace twinkern::ptx {
namespace {

/// A Sum is array + variable + constant, modulo 2^64. Each unknown has a pseudo-random value, so
/// that two sums of unknowns are equal as numbers only where they are equal as expressions.
struct Sum {
  std::string array{};
  std::uint64_t variable = 0;
  std::uint64_t constant = 0;

  [[nodiscard]] bool is_constant() const { return array.empty() && variable == 0; }
  /// An array that is scaled or subtracted is no pointer, so it becomes an unknown number.
  [[nodiscard]] Sum times(std::uint64_t factor) const {
    const std::uint64_t base = array.empty() ? 0 : mix(1, std::hash<std::string>()(array));
    return {"", (base + variable) * factor, constant * factor};
  }
};

Sum operator+(const Sum& a, const Sum& b) {
  if (!a.array.empty() && !b.array.empty()) return a.times(1) + b.times(1);
  return {a.array + b.array, a.variable + b.variable, a.constant + b.constant};
}

Sum operator*(const Sum& a, const Sum& b) {
  if (a.is_constant()) return b.times(a.constant);
  if (b.is_constant()) return a.times(b.constant);
  const Sum x = a.times(1);
  const Sum y = b.times(1);
  const std::uint64_t constant = x.constant * y.constant;
  return {"", (x.variable + x.constant) * (y.variable + y.constant) - constant, constant};
}

class Evaluator {
 public:
  explicit Evaluator(const Routine& routine)
      : routine_(routine), changes_array_(routine.writers.size()) {}

  std::vector<std::string> run() {
    letters_.clear();
    sums_.clear();
    for (std::uint32_t value = 0; value < routine_.writers.size(); ++value)
      sums_.push_back({"", mix(2, value)});
    std::vector<std::string> labels(routine_.lines.size());
    for (std::uint32_t index = 0; index < labels.size(); ++index) {
      const Line& line = routine_.lines[index];
      if (!line.is_instruction()) continue;
      if (line.group.space != Space::none) labels[index] = label(line);
      for (const Ref& ref : line.refs) {
        if (ref.writes() && routine_.kind_of(ref) == SymbolKind::reg) write(ref, index);
      }
    }
    return labels;
  }

 private:
  /// Evaluates an operand that is a name, a number, or such terms with + and - between them.
  [[nodiscard]] Sum operand(const Line& line, std::uint32_t field) const {
    Sum sum;
    std::uint64_t sign = 1;
    auto ref = std::ranges::find(line.refs, field, &Ref::field);
    for_each_token(line.field(field), [&](const Token& token) {
      if (token.is('-')) sign = -sign;
      if (token.is('-') || token.is('+') || token.is('[') || token.is(']')) return;
      Sum term{"", mix(3, std::hash<std::string_view>()(token.text))};
      if (const auto number = integer_value(token.text)) {
        term = {"", 0, *number};
      } else if (ref != line.refs.end() && line.view(ref->text).data() == token.text.data()) {
        const Symbol& symbol = routine_.symbols[ref->symbol];
        if (ref->text.size == token.text.size())
          term = symbol.kind == SymbolKind::reg ? sums_[ref->value] : Sum{short_name(symbol)};
        ++ref;
      }
      sum = sum + (sign == 1 ? term : term.times(sign));
      sign = 1;
    });
    return sum;
  }

  [[nodiscard]] std::optional<Sum> result(const Line& line) const {
    const std::string_view opcode = line.opcode();
    const std::string_view root = root_of(opcode);
    if (is_float_type(type_of(opcode)) || has_modifier(opcode, "hi") ||
        has_modifier(opcode, "sat") || line.text.find('{') != std::string::npos ||
        line.fields.size() > first_operand_field + 4) {
      return std::nullopt;
    }
    Sum x = operand(line, first_operand_field + 1);
    const Sum y = operand(line, first_operand_field + 2);
    if (is_any(root, {"mov", "cvta", "cvt"})) return x;
    if (root == "add") return x + y;
    if (root == "sub") return x + y.times(-1);
    if (root == "mul") return x * y;
    if (root == "mad") return x * y + operand(line, first_operand_field + 3);
    if (root == "shl" && y.is_constant() && y.constant < 64) return x.times(1ULL << y.constant);
    if (line.group == Class{Category::load, Space::param} && x.variable == 0) {
      const Sum pointer{x.constant == 0 ? x.array : fmt::format("{}@{}", x.array, x.constant)};
      return type_bits(type_of(opcode)) == 64 ? pointer : pointer.times(1);
    }
    return std::nullopt;
  }

  /// A value with several writers, such as a loop's pointer, is a new unknown after each write.
  void write(const Ref& ref, std::uint32_t index) {
    const std::optional<Sum> sum = result(routine_.lines[index]);
    const Sum unknown{sum ? sum->array : "", mix(mix(4, ref.value), index)};
    const bool is_only = ref.role == Role::write && routine_.writers[ref.value].size() == 1;
    const bool is_first = routine_.writers[ref.value][0] == index;
    Sum& known = sums_[ref.value];
    if (!is_first && known.array != unknown.array) changes_array_[ref.value] = true;
    known = sum && is_only ? *sum : unknown;
    if (changes_array_[ref.value]) known.array.clear();
  }

  std::string label(const Line& line) {
    std::uint32_t field = first_operand_field;
    while (field < line.fields.size() && !line.field(field).starts_with('[')) ++field;
    const Sum address = operand(line, field);
    const std::string array = address.array.empty() ? "?" : address.array;
    if (line.group.space == Space::param && address.variable == 0)
      return address.constant == 0 ? array : fmt::format("{}@{}", array, address.constant);
    const std::int64_t size = std::max<std::int64_t>(type_bits(type_of(line.opcode())) / 8, 1);
    const auto offset = static_cast<std::int64_t>(address.constant);
    std::string index;
    if (address.variable != 0) {
      // The element's size is divided out, so 8i into doubles and 4i into floats share a letter.
      const auto place =
          letters_.try_emplace(address.variable * (16 / size), letters_.size()).first;
      constexpr std::string_view letters = "ijklmn";
      index = place->second < letters.size() ? std::string(1, letters[place->second])
                                             : fmt::format("i{}", place->second + 1);
    }
    if (offset != 0 || index.empty()) {
      index += offset >= 0 && !index.empty() ? "+" : "";
      index += offset % size == 0 ? std::to_string(offset / size) : fmt::format("{} bytes", offset);
    }
    return fmt::format("{}[{}]", array, index);
  }

  const Routine& routine_;
  /// `changes_array_` and `sums_` are indexed by value.
  std::vector<bool> changes_array_;
  std::vector<Sum> sums_;
  std::map<std::uint64_t, std::size_t> letters_;
};

}  // namespace

std::string short_name(const Symbol& symbol) {
  if (symbol.kind == SymbolKind::parameter) return symbol.shape.substr(1);
  return plain_name(demangle(symbol.name));
}

std::vector<std::string> describe_addresses(const Routine& routine) {
  Evaluator evaluator(routine);
  evaluator.run();  // The first run finds the pointers that a later line moves to another array.
  return evaluator.run();
}

}  // namespace twinkern::ptx
