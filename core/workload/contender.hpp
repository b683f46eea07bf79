#pragma once

#include <map>
#include <string>

#include "core/device/compiler.hpp"

namespace twinkern {

/// The values of one option, from the command line, a study or a pair file.
struct Setting {
  Strings values;      ///< There is one for each time that the option was given.
  std::string origin;  ///< Messages begin with this: "--size", or "study.toml:12: size".
};
using Settings = std::map<std::string, Setting>;

/// One side of a comparison. Unless a pair file lists its own, each back end is a contender, and
/// has the back end's name for a label.
struct Contender {
  std::string label;
  Language language = Language::cuda;
  /// This names the back end that runs it. A pair file leaves it to `contenders_of` to fill in.
  std::string api{};
  /// A pair file's list counts from 1, and its first is the reference. A back end's own has 0.
  std::size_t place = 0;
  bool is_ptx = false;
  /// These are its keys `api`, `device`, `arch` and `compiler`, which only the runner can judge.
  Settings settings{};

  /// Gives "" where it runs on its API's default device.
  [[nodiscard]] std::string device() const {
    return settings.contains("device") ? settings.at("device").values.at(0) : "";
  }
};

/// A user's label stays as it was typed, and a back end's name gets its capitals.
inline std::string contender_title(const std::string& label, std::size_t place) {
  return place > 0 ? label : api_title(label);
}

}  // namespace twinkern
