#pragma once

#include <map>
#include <string>
#include <vector>

#include "core/util/errors.hpp"
#include "core/util/text.hpp"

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

/// Those that say how the API's code is made.
Strings compile_option_names(const std::string& api);

struct Setting {
  Strings values;      ///< one for each time that it was given
  std::string origin;  ///< for messages: "--size", or "study.toml:12: size"
};

using Settings = std::map<std::string, Setting>;

/// One `run`, as the user wrote it.
struct Request {
  std::string workload;
  std::string origin{};  ///< empty on the command line
  Settings settings{};
};

/// `overrides` replace the request's own settings; `set` is merged name by name.
void override_settings(Request& request, const Settings& overrides);

}  // namespace twinkern
