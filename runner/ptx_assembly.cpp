#include "runner/ptx_assembly.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "backends/binary_tools.hpp"
#include "ptx_tools/sass.hpp"

namespace twinkern {
namespace {

struct Route {
  const Assembler* assembler;
  std::string architecture;
};

/// The nearest first.
std::vector<Route> routes_to(const std::vector<Assembler>& assemblers, const std::string& wanted,
                             bool exactly) {
  const std::string name = "sm_" + wanted.substr(wanted.find('_') + 1);
  std::vector<Route> routes;
  Strings offers;
  for (const Assembler& assembler : assemblers) {
    Strings known = assembler.architectures;
    std::ranges::stable_sort(known, {}, ptx::architecture_number);
    offers.push_back(fmt::format("ptxas {} has {}", assembler.ptxas.version, join(known, ", ")));
    const auto next = std::ranges::upper_bound(known, ptx::architecture_number(name), {},
                                               ptx::architecture_number);
    if (contains(known, name)) {
      routes.push_back({&assembler, name});
    } else if (!exactly && next != known.end()) {
      routes.push_back({&assembler, *next});
    }
  }
  if (routes.empty())
    throw Unsupported(fmt::format("no ptxas assembles for {}: {}", name, join(offers, "; ")));
  std::ranges::stable_sort(
      routes, {}, [](const Route& route) { return ptx::architecture_number(route.architecture); });
  return routes;
}

ptx::Assembly follow(const Route& route, const ptx::Listing& listing,
                     const PtxRequest& request) try {
  Strings options = options_for_ptxas(listing.options);
  for (const std::string& word : request.words("ptxas-options")) options.push_back(word);
  const Cubin cubin = route.assembler->assemble(listing.module.text, route.architecture, options);
  ptx::Assembly assembly{"ptxas " + route.assembler->ptxas.version, route.architecture, options,
                         ptx::read_resources(cubin.log)};
  if (!request.has("sass")) return assembly;
  auto& sass = assembly.sass.emplace();
  for (ptx::Routine& routine : ptx::read_sass(disassemble(cubin), listing.module.files))
    sass.emplace(std::string(routine.name), std::move(routine));
  return assembly;
} catch (const CompileError& error) {
  throw CompileError(listing.path + ": " + error.what());
}

}  // namespace

void assemble(std::span<PtxInput> inputs, const PtxRequest& request) {
  const std::string architecture = request.real_architecture();
  static const std::vector<Assembler> assemblers = find_assemblers();
  const auto age = [](const PtxInput& input) {
    const std::string& target = input.listing.module.target;
    return std::pair(ptx::architecture_number(target), target.size());  // sm_90a after sm_90
  };
  const std::string wanted = architecture.empty()
                                 ? std::ranges::max_element(inputs, {}, age)->listing.module.target
                                 : architecture;
  Strings refusals;
  for (const Route& route : routes_to(assemblers, wanted, architecture.starts_with("sm_"))) {
    try {
      std::vector<ptx::Assembly> made;
      for (const PtxInput& input : inputs) made.push_back(follow(route, input.listing, request));
      for (std::size_t i = 0; i < inputs.size(); ++i)
        inputs[i].listing.assembly = std::move(made[i]);
      return;
    } catch (const CompileError& error) {
      refusals.emplace_back(error.what());
    }
  }
  throw CompileError(join(refusals, "\n"));
}

}  // namespace twinkern
