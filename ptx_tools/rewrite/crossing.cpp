#include "ptx_tools/rewrite/crossing.hpp"

#include <fmt/core.h>

#include <set>

#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/rewrite/edits.hpp"

namespace twinkern::ptx {
namespace {

constexpr const char* dynamic_shared = "tk_dynamic_shared";

/// For %envreg0 to %envreg9, this table gives the replacement under CUDA, and the built-in function
/// that reads the register in NVIDIA's OpenCL.
///
/// 0-2 are an offset of the group ids and 3-5 the global offset, all 0 in twinkern's launches. CUDA
/// has its own use for 0-2 but leaves 3-5 at 0, so reads of 3-5 can stay, and cost what they did.
/// Should a driver do otherwise, the case fails verification.
constexpr std::array<std::pair<const char*, const char*>, 10> environment_registers{
    {{"%envreg3", "get_group_id"},
     {"%envreg4", "get_group_id"},
     {"%envreg5", "get_group_id"},
     {"%envreg3", ""},
     {"%envreg4", ""},
     {"%envreg5", ""},
     {"%nctaid.x", "get_num_groups"},
     {"%nctaid.y", "get_num_groups"},
     {"%nctaid.z", "get_num_groups"},
     {"3", "get_work_dim"}}};

class Crossing {
 public:
  Crossing(const Module& module, const std::vector<Call>& calls) : module_(module), edits_(module) {
    for (const Call& call : calls) {
      if (std::ranges::count(call.arguments, ArgumentKind::texture, &CallArgument::kind) > 0)
        throw CannotCross("it takes a texture, which the two runtimes pass differently");
      calls_.emplace(call.kernel, &call);
    }
    refuse_runtime_functions();
  }

  Crossed to_cuda(bool adds_shared_base) {
    for (const Statement& statement : module_.statements) {
      if (statement.kind == StatementKind::instruction) replace_built_ins(statement);
    }
    for (const Function& function : module_.functions) {
      if (function.is_entry) unmark_pointers(function);
    }
    bool has_local = false;
    for (const auto& [kernel, call] : calls_) {
      const Function& entry = *find_entry(module_, kernel);
      for (const Parameter& parameter : parameters(entry)) {
        if (parameter.space != ".shared" || !adds_shared_base) continue;
        add_shared_base(entry, parameter);
        has_local = true;
      }
    }
    if (has_local) {
      edits_.declare(
          fmt::format(".extern .shared .align {} .b8 {}[]; ", shared_alignment, dynamic_shared));
      changes_.insert("__local arguments lie in dynamic shared memory");
    }
    return finish();
  }

  Crossed to_opencl() {
    for (const auto& [kernel, call] : calls_) {
      const Function& entry = *find_entry(module_, kernel);
      const std::vector<Parameter> all = parameters(entry);
      std::size_t next = 0;
      for (const CallArgument& argument : call->arguments) {
        if (argument.kind == ArgumentKind::shared) {
          add_shared_parameter(entry, next);
          continue;
        }
        const Parameter& parameter = all.at(next++);
        if (argument.kind == ArgumentKind::buffer) mark_global(parameter);
      }
    }
    return finish();
  }

 private:
  Crossed finish() { return {edits_.apply(), {changes_.begin(), changes_.end()}}; }

  void refuse_runtime_functions() const {
    std::set<std::string_view> defined;
    for (const Function& function : module_.functions) {
      if (function.has_body) defined.insert(module_.view(function.name));
    }
    for (const Function& function : module_.functions) {
      if (defined.contains(module_.view(function.name))) continue;
      throw CannotCross(
          fmt::format("it calls {}, which its own runtime supplies", module_.view(function.name)));
    }
  }

  [[nodiscard]] std::vector<Parameter> parameters(const Function& entry) const {
    std::vector<Parameter> all = parameters_of(module_, entry);
    for (const Parameter& parameter : all) {
      if (parameter.space != ".const") continue;
      throw CannotCross(
          fmt::format("{} is a __constant argument, and CUDA cannot bind a buffer to "
                      "constant memory",
                      parameter.name));
    }
    return all;
  }

  void replace_built_ins(const Statement& statement) {
    for (const std::uint32_t index : statement.operands.indices()) {
      const std::string_view operand = module_.view(module_.operands[index]);
      if (!operand.starts_with("%envreg")) continue;
      const std::uint64_t number = integer_value(operand.substr(7)).value_or(UINT64_MAX);
      if (number >= environment_registers.size()) {
        throw CannotCross(fmt::format("line {} reads {}, whose meaning in OpenCL is not known",
                                      statement.line, operand));
      }
      const auto [stand_in, built_in] = environment_registers.at(number);
      if (operand == stand_in) continue;
      edits_.replace(module_.operands[index], stand_in);
      changes_.insert(fmt::format("{} no longer reads OpenCL's %envreg for it", built_in));
    }
  }

  /// CUDA refuses a whole module in which any kernel has a parameter marked .ptr .shared or .const.
  void unmark_pointers(const Function& entry) {
    for (const Parameter& parameter : parameters_of(module_, entry)) {
      if (parameter.space != ".shared" && parameter.space != ".const") continue;
      edits_.blank(mark_of(parameter), parameter.head_end);
    }
  }

  [[nodiscard]] std::uint32_t mark_of(const Parameter& pointer) const {
    return module_.text.rfind(".ptr", pointer.head_end);
  }

  void add_shared_base(const Function& entry, const Parameter& parameter) {
    for (const std::uint32_t index : entry.body.indices()) {
      const Statement& statement = module_.statements[index];
      if (statement.kind != StatementKind::instruction || statement.operands.size() < 2) continue;
      bool names_it = false;
      for_each_token(module_.operand(statement, 1), [&](const Token& token) {
        names_it = names_it || token.text == parameter.name;
      });
      if (!names_it) continue;
      const std::string_view opcode = module_.view(statement.head);
      const std::uint32_t bits = type_bits(type_of(opcode));
      if (root_of(opcode) != "ld" || vector_length(opcode) > 1 || bits < 32) {
        throw CannotCross(
            fmt::format("line {} uses the __local argument {} otherwise than by loading it",
                        statement.line, parameter.name));
      }
      // The new text goes ahead of the load's semicolon, which then ends the last new statement.
      const Span last = module_.operands[statement.operands.end - 1];
      const std::string base = fmt::format("%tk_base{}", index);
      edits_.insert(last.begin + last.size,
                    fmt::format("; .reg .b{0} {1}; mov.u{0} {1}, {2}; {3} add.s{0} {4}, {4}, {1}",
                                bits, base, dynamic_shared, module_.view(statement.guard),
                                module_.operand(statement, 0)));
    }
  }

  /// Without .ptr .global, OpenCL passes the handle of a buffer in place of its address.
  void mark_global(const Parameter& parameter) {
    if (parameter.space == ".global") return;
    if (parameter.is_pointer) {
      edits_.insert(mark_of(parameter) + 4, " .global");
    } else {
      edits_.insert(parameter.head_end, " .ptr .global .align 1");
    }
    changes_.insert("pointer parameters are marked .ptr .global");
  }

  /// The kernel never reads the added parameter. It makes the runtime reserve the memory, at the
  /// place where an `.extern .shared` array begins.
  void add_shared_parameter(const Function& entry, std::size_t before) {
    const std::string text = fmt::format(".param .u64 .ptr .shared .align {} {}{}",
                                         shared_alignment, dynamic_shared, shared_parameters_++);
    if (before < entry.parameters.size()) {
      edits_.insert(module_.statements[entry.parameters.begin + before].head.begin, text + ", ");
    } else if (before > 0) {
      const Span last =
          module_.operands[module_.statements[entry.parameters.end - 1].operands.begin];
      edits_.insert(last.begin + last.size, ", " + text);
    } else {
      throw CannotCross("it takes shared memory and no other argument");
    }
    changes_.insert("dynamic shared memory is a __local argument");
  }

  const Module& module_;
  Edits edits_;
  std::map<std::string, const Call*> calls_;  ///< Only the first call of each kernel is kept.
  std::set<std::string> changes_;
  std::size_t shared_parameters_ = 0;
};

}  // namespace

Crossed cross_to_cuda(const Module& module, const std::vector<Call>& calls) {
  return Crossing(module, calls).to_cuda(true);
}

Crossed cross_for_cubin(const Module& module, const std::vector<Call>& calls) {
  return Crossing(module, calls).to_cuda(false);
}

Crossed cross_to_opencl(const Module& module, const std::vector<Call>& calls) {
  return Crossing(module, calls).to_opencl();
}

}  // namespace twinkern::ptx
