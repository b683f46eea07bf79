#pragma once

#include <map>
#include <string>
#include <tuple>

#include "core/device/compiler.hpp"

namespace twinkern {

/// A Setting holds the values of one option, from the command line, a study or a pair file.
struct Setting {
  Strings values;  ///< There is one value for each time that the option was given.
  /// Messages begin with the origin, such as "--size" or "study.toml:12: size".
  std::string origin;
};
using Settings = std::map<std::string, Setting>;

/// A contender is one party to a comparison. Unless a pair file lists its own, each back end is a
/// contender, and has the back end's name for a label.
struct Contender {
  std::string label;
  Language language = Language::cuda;
  /// `api` names the back end that runs the contender. A pair file leaves it to `contenders_of` to
  /// fill in.
  std::string api{};
  /// Places in a pair file's list count from 1, and the first is the reference. A back end's own
  /// contender has place 0.
  std::size_t place = 0;
  bool is_ptx = false;
  /// The settings are the keys `api`, `device`, `arch` and `compiler`, which only the runner can
  /// validate.
  Settings settings{};

  /// Gives "" where the contender runs on its API's default device.
  [[nodiscard]] std::string device() const {
    return settings.contains("device") ? settings.at("device").values.at(0) : "";
  }
};

/// A user's label stays as it was typed, and a back end's name gets its capitals.
inline std::string contender_title(const std::string& label, std::size_t place) {
  return place > 0 ? label : api_title(label);
}

/// Contenders stand in the order of their pair file, or else of their names. The first is the
/// reference, and the earlier of two is `a` in their comparison.
inline constexpr auto contender_precedes = [](const auto& a, const auto& b) -> bool {
  return std::tie(a.contender_place, a.contender) < std::tie(b.contender_place, b.contender);
};

}  // namespace twinkern
