#include "ptx_tools/rewrite/rounding.hpp"

#include <fmt/core.h>

#include <bit>
#include <set>

#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/rewrite/edits.hpp"

namespace twinkern::ptx {
namespace {

/// Mathematical libraries round to a whole number by adding 1.5 * 2^23, or 1.5 * 2^52.
bool is_rounding_constant(std::string_view operand) {
  return is_any(operand, {"0f4B400000", "0d4338000000000000"});
}

/// Returns whether the opcode rounds to nearest, and also exists with .rp and .rm.
bool has_directed_form(std::string_view opcode) {
  const std::string_view root = root_of(opcode);
  if (root == "cvt") {
    return has_modifier(opcode, "rn") && std::ranges::count(opcode, '.') <= 4 &&
           (has_modifier(opcode, "f32") || has_modifier(opcode, "f64")) &&
           !has_modifier(opcode, "relu") && !has_modifier(opcode, "satfinite") &&
           opcode.find("x2") == std::string_view::npos && !has_modifier(opcode, "bf16") &&
           !has_modifier(opcode, "tf32");
  }
  if (!is_any(type_of(opcode), {"f32", "f64"})) return false;
  if (has_modifier(opcode, "rn"))
    return is_any(root, {"add", "sub", "mul", "fma", "mad", "div", "rcp", "sqrt"});
  return is_any(root, {"add", "sub", "mul"}) && !has_modifier(opcode, "rz") &&
         !has_modifier(opcode, "rm") && !has_modifier(opcode, "rp");
}

std::string with_mode(std::string_view opcode, std::string_view mode) {
  std::string changed = fmt::format("{}.{}", root_of(opcode), mode);
  for_each_modifier(opcode, [&](std::string_view modifier) {
    if (modifier != "rn") changed += fmt::format(".{}", modifier);
  });
  return changed;
}

/// Returns the instructions that shift the result of an approximate function by its allowed error,
/// or "" for any other opcode.
std::string move_result(const std::string& root, std::string_view guard, std::string_view result,
                        float sign) {
  const auto step = [&](const char* opcode, float operand) {
    return fmt::format(" {0} {1} {2}, {2}, 0f{3:08X};", guard, opcode, result,
                       std::bit_cast<std::uint32_t>(operand));
  };
  if (is_any(root, {"sin", "cos"})) return step("add.rn.f32", sign * 0x1.6ap-21F);
  if (root == "tanh") return step("mul.rn.f32", 1 + sign * 0x1p-11F);
  const std::string scaled = step("mul.rn.f32", 1 + sign * 0x1p-22F);
  if (root == "lg2") return scaled + step("add.rn.f32", sign * 0x1p-22F);
  return is_any(root, {"ex2", "rcp", "sqrt", "rsqrt", "div"}) ? scaled : "";
}

void round_function(const Module& module, const Function& function, bool up, Edits& edits) {
  std::set<std::string_view> constants;
  for (const std::uint32_t index : function.body.indices()) {
    const Statement& statement = module.statements[index];
    if (statement.kind != StatementKind::instruction || statement.operands.size() < 2) continue;
    const std::string_view opcode = module.view(statement.head);
    const std::string_view result = module.operand(statement, 0);
    const std::string_view last = module.operand(statement, statement.operands.size() - 1);
    const bool takes_constant = is_rounding_constant(last) || constants.contains(last);
    if (takes_constant && root_of(opcode) == "mov") constants.insert(result);
    if (takes_constant) continue;
    if (has_directed_form(opcode)) {
      edits.replace(statement.head, with_mode(opcode, up ? "rp" : "rm"));
    } else if (type_of(opcode) == "f32" &&
               (has_modifier(opcode, "approx") || has_modifier(opcode, "full"))) {
      const std::size_t end = module.text.find(';', last.end() - module.text.data()) + 1;
      edits.insert(end, move_result(std::string(root_of(opcode)), module.view(statement.guard),
                                    result, up ? 1 : -1));
    }
  }
}

}  // namespace

std::string round_one_way(const Module& module, bool up) {
  Edits edits(module);
  for (const Function& function : module.functions) round_function(module, function, up, edits);
  return edits.apply();
}

}  // namespace twinkern::ptx
