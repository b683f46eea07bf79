#include <algorithm>
#include <regex>

#include "backends/compilers/kernel_notes.hpp"
#include "backends/ptx_compilers.hpp"
#include "ptx_tools/analysis/signature.hpp"
#include "ptx_tools/analysis/uses.hpp"
#include "ptx_tools/parse/parser.hpp"
#include "runner/draft/signatures/debug_info.hpp"
#include "runner/draft/signatures/language_signatures.hpp"

namespace twinkern::draft {
namespace {

struct PtxVariable {
  std::string qualifiers;
  std::string symbol;
  std::string value;  ///< The value is empty for a variable without an initialiser.
};

std::vector<PtxVariable> variables_in_module(const ptx::Module& module) {
  std::vector<PtxVariable> variables;
  for (const ptx::Item& item : module.items) {
    if (item.is_function) continue;
    const ptx::Statement& statement = module.statements[item.index];
    if (statement.kind != ptx::StatementKind::declaration) continue;
    for (std::uint32_t i = 0; i < statement.operands.size(); ++i) {
      const std::string text(module.operand(statement, i));
      variables.push_back({std::string(module.view(statement.head)),
                           text.substr(0, text.find_first_of("[ =")),
                           text.substr(std::min(text.find('='), text.size()))});
    }
  }
  return variables;
}

std::string text_in_initialiser(const std::string& value) {
  std::string text;
  for (const std::string& byte : split(value.substr(value.find('{') + 1), ',')) {
    if (const auto code = std::strtol(byte.c_str(), nullptr, 10)) text += static_cast<char>(code);
  }
  return text;
}

/// Gives the name by which the end of the source can refer to a function or a variable.
std::string name_in_cpp(const std::string& symbol) {
  static const std::regex unnamed(R"(\(anonymous namespace\)::|_INTERNAL_?\w*::)");
  return std::regex_replace(ptx::source_name(symbol), unnamed, "");
}

void read_launch_bounds(const ptx::Module& module, const ptx::Function& entry,
                        SourceKernel& kernel) {
  for (const std::uint32_t index : entry.attributes.indices()) {
    const ptx::Statement& attribute = module.statements[index];
    const std::string_view name = module.view(attribute.head);
    if (name != ".maxntid" && name != ".reqntid") continue;
    std::array<std::uint64_t, 3> sides{1, 1, 1};
    for (std::uint32_t i = 0; i < std::min(attribute.operands.size(), 3U); ++i)
      sides.at(i) = std::stoull(std::string(module.operand(attribute, i)));
    if (name == ".reqntid") kernel.required_block = sides;
    if (name == ".maxntid") kernel.most_threads = sides[0] * sides[1] * sides[2];
  }
}

std::size_t dimensions_read_by(const ptx::Module& module, const ptx::Function& function) {
  std::size_t dimensions = 1;
  for (const std::uint32_t index : function.body.indices()) {
    for (const std::uint32_t operand : module.statements[index].operands.indices()) {
      const std::string_view name = module.view(module.operands[operand]);
      if (name == "%tid.z" || name == "%ctaid.z") return 3;
      if (name == "%tid.y" || name == "%ctaid.y") dimensions = 2;
    }
  }
  return dimensions;
}

/// A compiler declares every array as bytes.
std::size_t shared_array_bytes(const ptx::Module& module, const ptx::Statement& statement) {
  if (statement.kind != ptx::StatementKind::declaration ||
      module.view(statement.head).find(".shared") == std::string::npos)
    return 0;
  const std::string name(module.operand(statement, 0));
  return std::strtoul(name.substr(name.find('[') + 1).c_str(), nullptr, 10);
}

bool is_set_by_host(const PtxVariable& variable) {
  return variable.qualifiers.find(".const") != std::string::npos && variable.value.empty();
}

void read_uses(const ptx::Module& module, const std::vector<PtxVariable>& variables,
               SourceKernel& kernel) {
  const ptx::NameSet used = ptx::names_used_by(module, {kernel.symbol});
  for (const ptx::Function& function : module.functions) {
    if (!used.contains(module.view(function.name))) continue;
    kernel.dimensions = std::max(kernel.dimensions, dimensions_read_by(module, function));
    for (const std::uint32_t index : function.body.indices()) {
      kernel.largest_shared_bytes = std::max(kernel.largest_shared_bytes,
                                             shared_array_bytes(module, module.statements[index]));
    }
    static const std::regex texture_call(R"((tex|surf)(\dD|Cubemap)\w*<.*)");
    const std::string name = name_in_cpp(std::string(module.view(function.name)));
    if (std::regex_match(name, texture_call)) add_unique(kernel.texture_calls, name);
  }
  for (const PtxVariable& variable : variables) {
    if (!used.contains(variable.symbol)) continue;
    if (is_set_by_host(variable)) kernel.constants.push_back(name_in_cpp(variable.symbol));
    kernel.has_dynamic_shared |= variable.qualifiers.find(".extern") != std::string::npos &&
                                 variable.qualifiers.find(".shared") != std::string::npos;
  }
}

}  // namespace

SourceSignatures read_cuda_signatures(Program program) {
  program.options.emplace_back("-G");
  const std::string text = compile_cuda_to_ptx(program, {}).image;
  if (text.find(".entry ") == std::string::npos) return {};
  const DebugInfo info = read_debug_info(debug_sections_as_elf(text), Language::cuda);
  const ptx::Module module = ptx::parse(text.substr(0, text.find(".section\t.debug_")));
  const std::vector<PtxVariable> variables = variables_in_module(module);
  SourceSignatures result;
  for (const DebugEntry& function : info.functions) {
    const ptx::Function* entry = ptx::find_entry(module, function.symbol);
    if (entry == nullptr) continue;
    SourceKernel kernel{.name = name_in_cpp(function.symbol),
                        .parameters = function.parameters,
                        .symbol = function.symbol};
    if (kernel.parameters.size() != entry->parameters.size())
      throw Unsupported("the compiler's debug information lacks parameters of " + kernel.name);
    for (const std::string& instance : program.kernels) {
      const auto note = find_kernel_note(text, instance);
      if (note && note->symbol == kernel.symbol) kernel.name = instance;
    }
    read_launch_bounds(module, *entry, kernel);
    read_uses(module, variables, kernel);
    result.kernels.push_back(std::move(kernel));
  }
  for (const PtxVariable& variable : variables) {
    const std::string name = name_in_cpp(variable.symbol);
    if (name.starts_with(macro_prefix))
      result.macros[name.substr(macro_prefix.size())] = text_in_initialiser(variable.value);
    const auto described = std::ranges::find(info.variables, variable.symbol, &DebugEntry::symbol);
    if (!is_set_by_host(variable) || described == info.variables.end()) continue;
    SourceParameter& constant = result.constants.emplace_back(described->parameters.at(0));
    constant.name = name;
    constant.is_const = true;
    if (constant.type.ends_with("[]")) constant.kind = SourceParameter::Kind::buffer;
  }
  return result;
}

}  // namespace twinkern::draft
