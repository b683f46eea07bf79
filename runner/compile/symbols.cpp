#include "runner/compile/symbols.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/compilers/kernel_notes.hpp"
#include "ptx_tools/analysis/signature.hpp"
#include "ptx_tools/parse/names.hpp"

namespace twinkern {
namespace {

std::string symbol_by_name(const std::string& kernel, const ptx::Module& module) {
  Strings names;
  Strings matches;
  for (const ptx::Function& function : module.functions) {
    if (!function.is_entry || !function.has_body) continue;
    const std::string symbol(module.view(function.name));
    names.push_back(ptx::source_name(symbol));
    if (ptx::name_matches(symbol, ptx::demangle(symbol), kernel)) matches.push_back(symbol);
  }
  if (matches.size() == 1) return matches[0];
  if (matches.empty()) throw CompileError(unknown_name("CUDA kernel", kernel, names));
  for (std::string& match : matches) match = ptx::demangle(match);
  throw CompileError(fmt::format("'{}' could be any of: {}", kernel, join(matches, "; ")));
}

}  // namespace

std::map<std::string, std::string> find_symbols(const Program& program, const ptx::Module& module) {
  std::map<std::string, std::string> symbols;
  for (const std::string& kernel : program.kernels) {
    const auto note = find_kernel_note(module.text, kernel);
    symbols[kernel] = note ? note->symbol : symbol_by_name(kernel, module);
  }
  return symbols;
}

std::vector<Signature> signatures_in_notes(const Program& program, const ptx::Module& module) {
  std::vector<Signature> signatures;
  for (const std::string& kernel : program.kernels) {
    const auto note = find_kernel_note(module.text, kernel);
    const ptx::Function* entry = note ? ptx::find_entry(module, note->symbol) : nullptr;
    const std::string demangled = note ? ptx::demangle(note->variable) : "";
    if (entry == nullptr || demangled.find("(*)(") == std::string::npos) continue;
    const std::vector<ptx::Parameter> parameters = ptx::parameters_of(module, *entry);
    Signature& signature = signatures.emplace_back(Signature{kernel});
    for (const std::string& type : ptx::parameter_types(demangled)) {
      const std::size_t index = signature.parameters.size();
      KernelParameter& formal = signature.parameters.emplace_back(KernelParameter{
          type.ends_with('*') ? KernelParameter::Kind::buffer : KernelParameter::Kind::value, "",
          trim(type), element_type_in_source(type)});
      if (formal.kind == KernelParameter::Kind::value && index < parameters.size())
        formal.bytes = parameters[index].bytes;
    }
  }
  return signatures;
}

void require_number_kinds(const Signature& declared, const ptx::Module& module,
                          const std::string& symbol) {
  const std::vector<ptx::Parameter> parameters =
      ptx::parameters_of(module, *ptx::find_entry(module, symbol));
  for (std::size_t i = 0; i < std::min(parameters.size(), declared.parameters.size()); ++i) {
    const KernelParameter& given = declared.parameters[i];
    const std::string type(parameters[i].type);
    // PTX may pass any number as untyped bits, and a half or a short vector as an integer.
    if (given.kind != KernelParameter::Kind::value || !given.element || given.element->lanes > 1 ||
        given.bytes < 4)
      continue;
    if (is_real(given.element->number) ? type.starts_with(".u") || type.starts_with(".s")
                                       : type.starts_with(".f"))
      throw CompileError(fmt::format("{}: '{}' is {}, and argument {} of {} is declared as {}",
                                     given.origin, given.name, given.type, i + 1, declared.kernel,
                                     type));
  }
}

void require_fits(const std::vector<Signature>& declared, const std::vector<Signature>& compiled,
                  Language language) {
  Strings names;
  for (const Signature& each : compiled) names.push_back(each.kernel);
  for (const Signature& launch : declared) {
    const auto found = std::ranges::find(compiled, launch.kernel, &Signature::kernel);
    if (found != compiled.end()) {
      require_fit(launch, *found, language);
    } else if (language == Language::opencl) {
      throw CompileError(launch.origin + ": " +
                         unknown_name("OpenCL kernel", launch.kernel, names));
    }
  }
}

}  // namespace twinkern
