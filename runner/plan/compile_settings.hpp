#pragma once

#include "core/device/compiler.hpp"
#include "core/workload/case_spec.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// A value of --arch. As for nvcc, sm_90 stands for compute_90:sm_90.
struct Architecture {
  std::string of_ptx{};    ///< "60" for compute_60
  std::string of_cubin{};  ///< "sm_90", where one is named
};
/// "" names none.
Architecture parse_architecture(const std::string& text);

/// Gives the product of the options that say how the language's code is compiled. Throws
/// InputError.
std::vector<CompileSettings> read_compile_settings(const Settings& settings, Language language);
/// A contender's own `arch` and `compiler` stand in place of those options, and PTX takes none.
std::vector<CompileSettings> read_compile_settings(Settings settings, const Contender& contender);

/// For a command that takes no lists of them. Throws InputError.
void require_one_compile_setting(const Settings& settings, const std::string& command);

/// The options that give the recipe, as they would be typed: "--arch=compute_60".
Strings compile_arguments(const CompileSettings& compile_settings, Language language);

Program with_compile_settings(Program program, const CompileSettings& compile_settings);

}  // namespace twinkern
