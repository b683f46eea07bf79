#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/util/errors.hpp"
#include "core/util/text.hpp"
#include "core/workload/contender.hpp"

namespace twinkern {

/// An option of `run`, which is also a key of a study's [[run]] table.
struct OptionInfo {
  std::string name;
  std::string value;  ///< its placeholder in the help; none for a flag
  std::string help;
  char letter = 0;    ///< of its short form, if any
  Strings choices{};  ///< the values that a shell offers
};

const std::vector<OptionInfo>& run_options();
/// Names those of them that stand for a parameter with `NamedInputs`.
Strings input_options();

/// Names the options that say how the language's code is compiled.
Strings compile_option_names(Language language);
/// Gives "cuda-options" for CUDA.
std::string options_option(Language language);
/// Gives "cuda-device" for CUDA.
std::string device_option(const std::string& api);

/// One `run`, as the user wrote it.
struct Request {
  std::string workload;
  std::string origin{};  ///< empty on the command line
  Settings settings{};
};

/// `overrides` replace the request's own settings; `set` is merged name by name.
void override_settings(Request& request, const Settings& overrides);

}  // namespace twinkern
