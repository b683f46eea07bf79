#include "ptx_tools/analysis/count.hpp"

#include "ptx_tools/analysis/uses.hpp"
#include "ptx_tools/ir/lowering.hpp"
#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/lexer.hpp"

namespace twinkern::ptx {
namespace {

/// Returns the product of an attribute's operands, or 0 where the function lacks the attribute.
std::uint64_t threads_of(const Module& module, const Function& function, std::string_view name) {
  for (const std::uint32_t index : function.attributes.indices()) {
    const Statement& attribute = module.statements[index];
    if (module.view(attribute.head) != name) continue;
    std::uint64_t threads = 1;
    for (std::uint32_t i = 0; i < attribute.operands.size(); ++i)
      threads *= integer_value(module.operand(attribute, i)).value_or(0);
    return threads;
  }
  return 0;
}

}  // namespace

Count count_routine(const Routine& routine) {
  Count count;
  std::unordered_map<std::string_view, std::uint64_t> opcodes;
  for (const Line& line : routine.lines) {
    if (!line.is_instruction()) continue;
    ++count.instructions;
    ++opcodes[line.opcode()];
    Tally& tally = count.classes[line.group];
    ++tally.instructions;
    tally.bytes += line.bytes;
  }
  for (const auto& [opcode, times] : opcodes) count.opcodes.emplace(opcode, times);
  return count;
}

std::vector<FunctionCount> count_functions(const Module& module, const Selection& selection) {
  const Globals globals = globals_of(module);
  std::vector<FunctionCount> counts;
  for (const Function* function : chosen_functions(module, selection)) {
    const Routine routine = lower_function(module, globals, *function);
    counts.push_back({routine.name, routine.is_entry, count_routine(routine),
                      threads_of(module, *function, ".reqntid"),
                      threads_of(module, *function, ".maxntid")});
  }
  return counts;
}

Histogram unknown_directives(const Module& module) {
  Histogram unknown;
  for (const Statement& statement : module.statements) {
    const bool is_directive = statement.kind == StatementKind::directive ||
                              statement.kind == StatementKind::bare_directive;
    const std::string_view head = module.view(statement.head);
    if (is_directive && !is_known_directive(head)) ++unknown[std::string(head)];
  }
  return unknown;
}

}  // namespace twinkern::ptx
