#include "ptx_tools/analysis/signature.hpp"

#include <fmt/format.h>

#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/ir/scopes.hpp"
#include "ptx_tools/parse/directives.hpp"
#include "ptx_tools/parse/lexer.hpp"

namespace twinkern::ptx {
namespace {

Parameter read_parameter(const Module& module, const Statement& statement) {
  const std::string_view declarator = module.operand(statement, 0);
  Parameter parameter{declared_name(declarator)};
  parameter.head_end = statement.head.begin + statement.head.size;
  for_each_token(module.view(statement.head), [&](const Token& token) {
    if (token.kind != TokenKind::directive) return;
    if (token.text == ".ptr") parameter.is_pointer = true;
    if (parameter.is_pointer && is_state_space(token.text)) parameter.space = token.text;
    const std::uint32_t bits = type_bits(token.text.substr(1));
    if (bits == 0 && !token.text.ends_with("ref")) return;
    parameter.type = token.text;
    parameter.bytes = bits / 8;
  });
  for_each_token(declarator, [&](const Token& token) {
    if (token.kind == TokenKind::number) parameter.bytes *= integer_value(token.text).value_or(0);
  });
  return parameter;
}

bool fits(const Parameter& parameter, const CallArgument& argument) {
  if (argument.kind == ArgumentKind::shared) return parameter.space == ".shared";
  if (argument.kind == ArgumentKind::texture)
    return parameter.bytes == 8 || parameter.type.ends_with("ref");
  if (argument.kind == ArgumentKind::value)
    return !parameter.is_pointer && parameter.bytes == argument.bytes;
  return parameter.bytes == 8 && is_any(parameter.type, {".u64", ".s64", ".b64"}) &&
         parameter.space != ".shared";
}

std::string describe(const CallArgument& argument) {
  if (argument.kind == ArgumentKind::value)
    return fmt::format("a value of {} bytes", argument.bytes);
  if (argument.kind == ArgumentKind::texture) return "a texture";
  return argument.kind == ArgumentKind::buffer ? "a buffer's 64-bit address" : "shared memory";
}

std::optional<std::string> block_fault(const Module& module, const Function& entry,
                                       const Call& call) {
  for (const std::uint32_t index : entry.attributes.indices()) {
    const Statement& attribute = module.statements[index];
    const std::string_view name = module.view(attribute.head);
    if (name != ".reqntid" && name != ".maxntid") continue;
    std::array<std::uint64_t, 3> sides{1, 1, 1};
    for (std::uint32_t i = 0; i < std::min(attribute.operands.size(), 3U); ++i)
      sides.at(i) = integer_value(module.operand(attribute, i)).value_or(0);
    const auto threads = [](const auto& block) { return block[0] * block[1] * block[2]; };
    if (name == ".reqntid" ? sides == call.block : threads(sides) >= threads(call.block)) continue;
    return fmt::format("{}: {} has {} {}, and is launched in blocks of {}", attribute.line,
                       call.kernel, name, fmt::join(sides, ", "), fmt::join(call.block, ", "));
  }
  return std::nullopt;
}

}  // namespace

const Function* find_entry(const Module& module, std::string_view name) {
  const auto found = std::ranges::find_if(module.functions, [&](const Function& function) {
    return function.is_entry && function.has_body && module.view(function.name) == name;
  });
  return found == module.functions.end() ? nullptr : &*found;
}

std::vector<Parameter> parameters_of(const Module& module, const Function& entry) {
  std::vector<Parameter> parameters;
  for (const std::uint32_t index : entry.parameters.indices())
    parameters.push_back(read_parameter(module, module.statements[index]));
  return parameters;
}

bool is_opencl(const Module& module) {
  return std::ranges::any_of(module.items, [&](const Item& item) {
    if (item.is_function) return false;
    const Statement& statement = module.statements[item.index];
    return module.view(statement.head) == ".target" &&
           std::ranges::any_of(statement.operands.indices(), [&](std::uint32_t index) {
             return module.view(module.operands[index]) == "texmode_independent";
           });
  });
}

std::optional<std::string> signature_fault(const Module& module, const Call& call) {
  const Function* entry = find_entry(module, call.kernel);
  if (entry == nullptr) return "1: there is no kernel " + call.kernel;
  const std::vector<Parameter> parameters = parameters_of(module, *entry);
  std::vector<CallArgument> arguments = call.arguments;
  if (!is_opencl(module))
    std::erase_if(arguments, [](const CallArgument& argument) {
      return argument.kind == ArgumentKind::shared;
    });
  if (parameters.size() != arguments.size()) {
    return fmt::format("{}: {} takes {} arguments, and is given {}", entry->line, call.kernel,
                       parameters.size(), arguments.size());
  }
  for (std::uint32_t i = 0; i < parameters.size(); ++i) {
    if (fits(parameters[i], arguments[i])) continue;
    const Statement& statement = module.statements[entry->parameters.begin + i];
    return fmt::format("{}: argument {} of {} is declared as {} {}, and is given {}",
                       statement.line, i + 1, call.kernel, module.view(statement.head),
                       module.operand(statement, 0), describe(arguments[i]));
  }
  return block_fault(module, *entry, call);
}

}  // namespace twinkern::ptx
