#include "runner/compile/ptxas_selection.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "ptx_tools/analysis/occupancy.hpp"

namespace twinkern {
namespace {

const std::vector<Assembler>& assemblers_of(const Path& toolkit) {
  static std::map<Path, std::vector<Assembler>> found;
  if (!found.contains(toolkit)) found.emplace(toolkit, find_assemblers(toolkit));
  return found.at(toolkit);
}

}  // namespace

std::vector<PtxasChoice> ptxas_choices(const std::string& wanted, bool exactly,
                                       const Path& toolkit) {
  const std::string name = "sm_" + wanted.substr(wanted.find('_') + 1);
  std::vector<PtxasChoice> choices;
  Strings offers;
  for (const Assembler& assembler : assemblers_of(toolkit)) {
    Strings known = assembler.architectures;
    std::ranges::stable_sort(known, {}, ptx::architecture_number);
    offers.push_back(fmt::format("ptxas {} has {}", assembler.ptxas.version, join(known, ", ")));
    const auto next = std::ranges::upper_bound(known, ptx::architecture_number(name), {},
                                               ptx::architecture_number);
    if (contains(known, name)) {
      choices.push_back({&assembler, name});
    } else if (!exactly && next != known.end()) {
      choices.push_back({&assembler, *next});
    }
  }
  if (choices.empty())
    throw CompileError(fmt::format("no ptxas assembles for {}: {}", name, join(offers, "; ")));
  std::ranges::stable_sort(choices, {}, [](const PtxasChoice& ptxas_choice) {
    return ptx::architecture_number(ptxas_choice.architecture);
  });
  return choices;
}

std::vector<PtxasChoice> ptxas_choices_for_driver(std::vector<PtxasChoice> choices,
                                                  int driver_version) {
  const std::string first = choices.at(0).assembler->ptxas.version;
  std::erase_if(choices, [&](const PtxasChoice& ptxas_choice) {
    return std::stoi(ptxas_choice.assembler->ptxas.version) > driver_version / 1000;
  });
  if (!choices.empty()) return choices;
  throw Unsupported(
      fmt::format("ptxas {} makes cubins that a driver of CUDA {} cannot load. Install a CUDA "
                  "toolkit that suits the driver, as scripts/setup does, and name it in CUDA_HOME",
                  first, driver_version / 1000));
}

Assembled assemble_ptx(const std::string& ptx, const std::vector<PtxasChoice>& choices,
                       const Strings& compiler_options) {
  Strings refusals;
  for (const auto& [assembler, architecture] : choices) {
    try {
      return {assembler->assemble(ptx, architecture, options_for_ptxas(compiler_options)),
              "ptxas " + assembler->ptxas.version, architecture};
    } catch (const CompileError& error) {
      refusals.emplace_back(error.what());
    }
  }
  throw CompileError(refusals.at(0));
}

}  // namespace twinkern
