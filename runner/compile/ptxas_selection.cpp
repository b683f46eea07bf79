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

std::vector<Route> routes_to(const std::string& wanted, bool exactly, const Path& toolkit) {
  const std::string name = "sm_" + wanted.substr(wanted.find('_') + 1);
  std::vector<Route> routes;
  Strings offers;
  for (const Assembler& assembler : assemblers_of(toolkit)) {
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
    throw CompileError(fmt::format("no ptxas assembles for {}: {}", name, join(offers, "; ")));
  std::ranges::stable_sort(
      routes, {}, [](const Route& route) { return ptx::architecture_number(route.architecture); });
  return routes;
}

std::vector<Route> routes_for_driver(std::vector<Route> routes, int driver_version) {
  const std::string first = routes.at(0).assembler->ptxas.version;
  std::erase_if(routes, [&](const Route& route) {
    return std::stoi(route.assembler->ptxas.version) > driver_version / 1000;
  });
  if (!routes.empty()) return routes;
  throw Unsupported(
      fmt::format("ptxas {} makes cubins that a driver of CUDA {} cannot load. Install a CUDA "
                  "toolkit that suits the driver, as scripts/setup does, and name it in CUDA_HOME",
                  first, driver_version / 1000));
}

Assembled assemble_ptx(const std::string& ptx, const std::vector<Route>& routes,
                       const Strings& compiler_options) {
  Strings refusals;
  for (const auto& [assembler, architecture] : routes) {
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
