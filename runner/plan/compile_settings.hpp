#pragma once

#include "core/device/compiler.hpp"
#include "core/workload/case_spec.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// An Architecture is a value of --arch. As for nvcc, sm_90 stands for compute_90:sm_90.
struct Architecture {
  std::string of_ptx{};    ///< The value is "60" for compute_60.
  std::string of_cubin{};  ///< The value is "sm_90", say, or empty where no cubin is named.
};
/// Empty text gives an empty Architecture. Throws InputError for text of another form.
Architecture parse_architecture(const std::string& text);

/// Returns the product of the options that say how the language's code is compiled. Throws
/// InputError.
std::vector<CompileSettings> read_compile_settings(const Settings& settings, Language language);
/// A contender's own `arch` and `compiler` replace those options. A contender that is PTX takes no
/// options.
std::vector<CompileSettings> read_compile_settings(Settings settings, const Contender& contender);

/// Throws InputError where a compile option has several values, which `command` does not take.
void require_one_compile_setting(const Settings& settings, const std::string& command);

/// Returns the options as they would be typed, such as "--arch=compute_60".
Strings compile_arguments(const CompileSettings& compile_settings, Language language);

Program with_compile_settings(Program program, const CompileSettings& compile_settings);

}  // namespace twinkern
