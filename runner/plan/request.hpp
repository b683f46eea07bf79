#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/util/errors.hpp"
#include "core/util/text.hpp"
#include "core/workload/contender.hpp"

namespace twinkern {

/// Each option of `run` is also a key of a study's [[run]] table.
struct OptionInfo {
  std::string name;
  std::string value;  ///< The help shows this placeholder, which is empty for a flag.
  std::string help;
  char letter = 0;    ///< The letter is 0 where the option has no short form.
  Strings choices{};  ///< Shell completion offers these values.
};

const std::vector<OptionInfo>& run_options();
/// Returns the options of `run` that stand for a parameter with `NamedInputs`.
Strings input_options();

Strings compile_option_names(Language language);
/// Returns "cuda-options" for CUDA.
std::string options_option(Language language);
/// Returns "cuda-device" for CUDA.
std::string device_option(const std::string& api);

/// A Request is one `run` as the user wrote it, before any validation.
struct Request {
  std::string workload;
  std::string origin{};  ///< The origin is a place in a study, and is empty for the command line.
  Settings settings{};
};

/// `overrides` replace the request's own settings, except that `set` is merged name by name.
void override_settings(Request& request, const Settings& overrides);

}  // namespace twinkern
