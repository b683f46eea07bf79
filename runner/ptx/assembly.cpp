#include "runner/ptx/assembly.hpp"

#include <algorithm>

#include "backends/cubin_tools.hpp"
#include "ptx_tools/sass/sass.hpp"
#include "runner/compile/ptxas_selection.hpp"

namespace twinkern {
namespace {

ptx::Assembly assemble_with(const PtxasChoice& ptxas_choice, const ptx::Listing& listing,
                            const PtxRequest& request) try {
  Strings options = options_for_ptxas(listing.options);
  for (const std::string& word : request.words("ptxas-options")) options.push_back(word);
  const Cubin cubin =
      ptxas_choice.assembler->assemble(listing.module.text, ptxas_choice.architecture, options);
  ptx::Assembly assembly{"ptxas " + ptxas_choice.assembler->ptxas.version,
                         ptxas_choice.architecture, options, ptx::read_resources(cubin.log)};
  if (request.has("sass"))
    assembly.set_sass(ptx::read_sass(disassemble(cubin.image), listing.module.files));
  return assembly;
} catch (const CompileError& error) {
  throw CompileError(listing.path + ": " + error.what());
}

}  // namespace

void assemble(std::span<PtxInput> inputs, const PtxRequest& request) {
  const auto wanted_by = [](const PtxInput& input) {
    const std::string& arch = input.compile_settings.arch;
    return arch.empty() ? input.listing.module.target : arch.substr(arch.find(':') + 1);
  };
  const auto precedence = [&](const PtxInput& input) {
    const std::string wanted = wanted_by(input);
    // The length of the name puts sm_90a after sm_90.
    return std::tuple(input.names_cubin(), ptx::architecture_number(wanted),
                      wanted.size() - wanted.find('_'));
  };
  const PtxInput& deciding = *std::ranges::max_element(inputs, {}, precedence);
  // One toolkit's ptxas may be unable to read what another toolkit's compiler made.
  const bool one_toolkit = std::ranges::all_of(inputs, [&](const PtxInput& input) {
    return input.compile_settings.toolkit == deciding.compile_settings.toolkit;
  });
  Strings refusals;
  for (const PtxasChoice& ptxas_choice :
       ptxas_choices(wanted_by(deciding), deciding.names_cubin(),
                     one_toolkit ? deciding.compile_settings.toolkit : "")) {
    try {
      std::vector<ptx::Assembly> assemblies;
      for (const PtxInput& input : inputs)
        assemblies.push_back(assemble_with(ptxas_choice, input.listing, request));
      for (std::size_t i = 0; i < inputs.size(); ++i)
        inputs[i].listing.assembly = std::move(assemblies[i]);
      return;
    } catch (const CompileError& error) {
      refusals.emplace_back(error.what());
    }
  }
  throw CompileError(join(refusals, "\n"));
}

}  // namespace twinkern
