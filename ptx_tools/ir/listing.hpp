#pragma once

#include <optional>

#include "ptx_tools/analysis/occupancy.hpp"
#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// What the toolkit's ptxas made of a module.
struct Assembly {
  std::string assembler;     ///< "ptxas 13.0.88"
  std::string architecture;  ///< "sm_90"
  std::vector<std::string> options{};
  std::map<std::string, Resources> resources{};
  std::optional<std::map<std::string, Routine>> sass{};  ///< where it was asked for

  void set_sass(std::vector<Routine> routines) {
    auto& by_name = sass.emplace();
    for (Routine& routine : routines)
      by_name.emplace(std::string(routine.name), std::move(routine));
  }
  /// Null for a function that ptxas inlined, dropped, or put into its callers' code.
  [[nodiscard]] const Routine* sass_of(const std::string& name) const {
    return sass && sass->contains(name) ? &sass->at(name) : nullptr;
  }
  [[nodiscard]] std::optional<Resources> resources_of(const std::string& name) const {
    return resources.contains(name) ? std::optional(resources.at(name)) : std::nullopt;
  }
};

/// A module with all that is known about it.
struct Listing {
  std::string path;  ///< of its file, or the id of its case
  Module module{};
  std::string producer{};
  std::vector<std::string> options{};  ///< the compiler's, where twinkern ran it
  std::string remark{};                ///< a caution that belongs beside it
  /// The lines of the files that `.file` names, by its numbers, where they could be found.
  std::map<std::uint32_t, std::vector<std::string>> sources{};
  std::optional<Assembly> assembly{};
  std::string no_assembly_reason{};
  Launch launch{};  ///< for occupancy
  /// The kernels of a case, in the order of their launches. Twins' are paired by it.
  std::vector<std::string> launched{};
};

}  // namespace twinkern::ptx
