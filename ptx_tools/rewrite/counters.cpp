#include "ptx_tools/rewrite/counters.hpp"

#include <fmt/core.h>

#include "ptx_tools/ir/flow.hpp"
#include "ptx_tools/ir/lowering.hpp"
#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/rewrite/edits.hpp"

namespace twinkern::ptx {
namespace {

constexpr const char* reader_kernel = R"(
.visible .entry {}(.param .u64 .ptr .global .align 8 out)
{{
  .reg .b32 %k;
  .reg .b64 %offset, %from, %to, %count;
  mov.u32 %k, %ctaid.x;
  mul.wide.u32 %offset, %k, 8;
  mov.u64 %from, tk_counters;
  add.s64 %from, %from, %offset;
  ld.param.u64 %to, [out];
  add.s64 %to, %to, %offset;
  atom.global.exch.b64 %count, [%from], 0;
  st.global.u64 [%to], %count;
  ret;
}}
)";

/// Changes of sign, minima and maxima round nothing, and are not counted as operations.
std::uint32_t operations_of(const Line& line) {
  const std::string_view root = root_of(line.opcode());
  if (!line.group.is_float() || is_any(root, {"abs", "neg", "min", "max", "copysign"})) return 0;
  return (is_any(root, {"fma", "mad"}) ? 2 : 1) * (type_of(line.opcode()).ends_with("x2") ? 2 : 1);
}

class Instrumenter {
 public:
  explicit Instrumenter(const Module& module) : module_(module), edits_(module) {}

  Instrumented run() {
    const Globals globals = globals_of(module_);
    for (const Function& function : module_.functions) {
      if (function.has_body) add_function(function, lower_function(module_, globals, function));
    }
    edits_.declare(
        fmt::format(".global .align 8 .u64 tk_counters[{}]; ", std::max(result_.counters, 1U)));
    result_.text = edits_.apply() + fmt::format(reader_kernel, counter_reader);
    return std::move(result_);
  }

 private:
  std::uint32_t count_before(const Statement& statement, std::string_view guard) {
    edits_.insert(
        statement.guard.size > 0 ? statement.guard.begin : statement.head.begin,
        fmt::format("{} red.global.add.u64 [tk_counters+{}], 1; ", guard, 8 * result_.counters));
    return result_.counters++;
  }

  void add_function(const Function& function, const Routine& routine) {
    // A routine has one line for each instruction of the function's body, in the same order.
    std::uint32_t next = function.body.begin;
    for (const BasicBlock& basic : control_flow(routine).blocks) {
      CountedBlock block{routine.name};
      for (const std::uint32_t index : basic.lines.indices()) {
        const Line& line = routine.lines[index];
        if (!line.is_instruction()) continue;
        while (module_.statements[next].kind != StatementKind::instruction) ++next;
        add_instruction(block, line, module_.statements[next++]);
      }
      if (!block.instructions.empty()) result_.blocks.push_back(std::move(block));
    }
  }

  void add_instruction(CountedBlock& block, const Line& line, const Statement& statement) {
    if (block.instructions.empty()) {
      block.first_line = line.number;
      block.counter = count_before(statement, "");
    }
    block.last_line = line.number;
    CountedInstruction counted{line.group, line.bytes, operations_of(line), block.counter};
    if (line.is_guarded() && counted.bytes + counted.operations > 0)
      counted.counter = count_before(statement, module_.view(statement.guard));
    block.instructions.push_back(counted);
  }

  const Module& module_;
  Edits edits_;
  Instrumented result_;
};

}  // namespace

Instrumented add_counters(const Module& module) { return Instrumenter(module).run(); }

}  // namespace twinkern::ptx
