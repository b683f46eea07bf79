#pragma once

#include <optional>

#include "ptx_tools/analysis/occupancy.hpp"
#include "ptx_tools/ir/routine.hpp"

namespace twinkern::ptx {

/// An Assembly is what the toolkit's ptxas made of a module.
struct Assembly {
  std::string assembler;     ///< The assembler is named as in "ptxas 13.0.88".
  std::string architecture;  ///< The architecture is named as in "sm_90".
  std::vector<std::string> options{};
  std::map<std::string, Resources> resources{};
  /// `sass` is present only where it was asked for.
  std::optional<std::map<std::string, Routine>> sass{};

  void set_sass(std::vector<Routine> routines) {
    auto& by_name = sass.emplace();
    for (Routine& routine : routines)
      by_name.emplace(std::string(routine.name), std::move(routine));
  }
  /// Returns null for a function that ptxas inlined, dropped, or put into its callers' code.
  [[nodiscard]] const Routine* sass_of(const std::string& name) const {
    return sass && sass->contains(name) ? &sass->at(name) : nullptr;
  }
  [[nodiscard]] std::optional<Resources> resources_of(const std::string& name) const {
    return resources.contains(name) ? std::optional(resources.at(name)) : std::nullopt;
  }
};

/// A Listing is a module with all that is known about it.
struct Listing {
  std::string path;  ///< `path` is the path of the module's file, or the id of its case.
  Module module{};
  std::string producer{};
  /// The compiler's options are known only where twinkern ran the compiler.
  std::vector<std::string> options{};
  std::string remark{};  ///< The remark is a caution that reports show beside the module.
  /// `sources` maps each number of a `.file` directive to that file's lines, where it was found.
  std::map<std::uint32_t, std::vector<std::string>> sources{};
  std::optional<Assembly> assembly{};
  std::string no_assembly_reason{};
  Launch launch{};  ///< Occupancy is computed for this launch.
  /// `launched` lists a case's kernels in the order of their launches. A diff of two cases pairs
  /// their kernels by this order.
  std::vector<std::string> launched{};
};

}  // namespace twinkern::ptx
