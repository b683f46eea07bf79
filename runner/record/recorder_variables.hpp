#pragma once

#include <map>

#include "runner/record/record.hpp"

namespace twinkern {

/// Gives the library that records the API, or an empty path where it was not built.
Path recorder_library(record::Api api);

/// RecorderVariables are the environment that puts the recorders into a program. The object must
/// outlive the program, since it may own a link that the variables name.
class RecorderVariables {
 public:
  /// Throws InputError where the recorders are missing, or cannot be named in a variable.
  RecorderVariables(const RecordRequest& request, const Path& file);

  /// Gives each NAME=VALUE, with the variables of this process.
  [[nodiscard]] Strings all() const;

 private:
  void preload(Path library);
  void prepend(const char* name, const std::string& value);

  std::map<std::string, std::string> values_;
  std::optional<TempFolder> links_;
};

}  // namespace twinkern
