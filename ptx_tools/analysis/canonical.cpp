#include "ptx_tools/analysis/canonical.hpp"

#include <unordered_map>

#include "ptx_tools/ir/lowering.hpp"

namespace twinkern::ptx {
namespace {

void append(std::string& form, const Routine& routine) {
  // Values are numbered in the order of their first mention.
  std::unordered_map<std::uint32_t, std::size_t> order;
  form += routine.name;
  for (const Line& line : routine.lines) {
    if (line.opcode() == ".version") continue;
    if (line.opcode() == ".target") {
      if (line.text.find("debug") != std::string::npos)
        form += "debug";  // ptxas optimises less for a debug target.
      continue;
    }
    form += line.shape;
    for (const Ref& ref : line.refs) {
      form += ' ';
      form += routine.kind_of(ref) >= SymbolKind::global
                  ? routine.symbols[ref.symbol].name
                  : std::to_string(order.try_emplace(ref.value, order.size()).first->second);
    }
  }
}

}  // namespace

std::string canonical_form(const Module& module) {
  const Globals globals = globals_of(module);
  std::string form;
  append(form, lower_outside(module, globals));
  for (const Function& function : module.functions) {
    if (function.has_body) append(form, lower_function(module, globals, function));
  }
  return form;
}

}  // namespace twinkern::ptx
