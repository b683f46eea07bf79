#include "ptx_tools/ir/opcodes.hpp"
#include "runner/explain/experiments/experiment.hpp"

namespace twinkern::experiments {
namespace {

bool is_exact_division(const PlacedInstruction& instruction) {
  const std::string_view root = ptx::root_of(instruction.opcode);
  return (root == "div" || root == "rcp") && ptx::type_of(instruction.opcode) == "f32" &&
         !ptx::has_modifier(instruction.opcode, "approx");
}

bool is_operand(const source::Token& token) {
  return token.kind == source::TokenKind::number ||
         (token.kind == source::TokenKind::name && !token.is({"return", "else", "case"}));
}

/// Gives the index after the unary expression that starts at `at`.
std::size_t divisor_end(const source::File& file, std::size_t at) {
  while (file.at(at).is({"-", "+", "*"})) ++at;
  // A cast is a parenthesis that an operand follows.
  while (file.at(at).is({"("}) && is_operand(file.at(file.at(at).partner + 1)))
    at = file.at(at).partner + 1;
  at = std::max(at, file.at(at).partner) + 1;
  while (file.at(at).is({"(", "[", ".", "->", "::"}))
    at = file.at(at).is({"(", "["}) ? std::max(at, file.at(at).partner) + 1 : at + 2;
  return at;
}

/// Gives the start of the product that ends before `at`, which is the whole dividend.
std::size_t dividend_start(const source::File& file, std::size_t at, std::size_t first) {
  while (at > first) {
    const source::Token& token = file.at(at - 1);
    if (token.is({")", "]"}) && !file.at(token.partner - 1).is({"if", "while", "for"})) {
      at = std::min(token.partner, at - 1);
    } else if (is_operand(token) || token.is({".", "->", "::", "*", "/", "%"})) {
      --at;
    } else {
      break;
    }
  }
  return at;
}

void approximate_divisions(Change& change, const Passage& passage, const std::string& function) {
  const auto& [file, range] = passage;
  for (std::size_t i = range.first; i < range.end; ++i) {
    if (file.at(i).is({"["})) i = std::max(i, file.at(i).partner);
    if (file.at(i).is({"/="}) && !file.has(range, {"for"})) {
      add_at(change, file, i,
             {{file.path, file.at(i).begin, file.at(i + 1).begin, "*= " + function + "(1.0f, "},
              after(file, range.end - 1, ")")});
    }
    const std::size_t start = dividend_start(file, i, range.first);
    if (!file.at(i).is({"/"}) || start == i || divisor_end(file, i + 1) > range.end) continue;
    add_at(change, file, i,
           {before(file, start, function + '('),
            {file.path, file.at(i - 1).end(), file.at(i + 1).begin, ", "},
            after(file, divisor_end(file, i + 1) - 1, ")")});
  }
}

Changes propose_approximate_division(const SideCode& own, const SideCode& /*other*/) {
  const std::string function = own.is_cuda() ? "__fdividef" : "native_divide";
  const std::string cause = "exact division takes many instructions.";
  Change change{"calls", cause, "Write a / b as " + function + "(a, b)."};
  for (const Passage& passage : own.passages_with(is_exact_division))
    approximate_divisions(change, passage, function);
  if (!change.sites.empty() || !own.is_cuda()) return {change};
  return {option_change(own, is_exact_division, cause, "-prec-div=false")};
}

}  // namespace

Kind division() {
  return {
      "division", "exact division", propose_approximate_division,
      [](const PlacedInstruction& instruction, Language) { return is_exact_division(instruction); },
      true};
}

}  // namespace twinkern::experiments
