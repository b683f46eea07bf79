#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>

#include "core/device_info.hpp"

namespace twinkern {

enum class Precision : std::uint8_t { f32, f64 };
inline Strings enum_names(Precision /*tag*/) { return {"f32", "f64"}; }
inline std::size_t bytes_of(Precision precision) { return precision == Precision::f32 ? 4 : 8; }

enum class Timer : std::uint8_t { automatic, stamps, events, wall };
inline Strings enum_names(Timer /*tag*/) { return {"auto", "stamps", "events", "wall"}; }

using Value = std::variant<std::int64_t, std::string>;
using Params = std::map<std::string, Value>;

inline std::string format_value(const Value& value) {
  const auto* number = std::get_if<std::int64_t>(&value);
  return number != nullptr ? std::to_string(*number) : std::get<std::string>(value);
}

/// What a workload is told about a case. The API is not among it.
struct Setup {
  std::string variant;
  Precision precision = Precision::f64;
  Dim3 block{1, 1, 1};
  std::map<std::string, std::int64_t> numbers{};  ///< `size`, and the workload's own parameters
  std::uint64_t seed = 1;
};

/// One point of a run's axes.
struct CaseSpec {
  std::string id;
  std::string group;  ///< cases of one group solve one problem, and are compared
  std::string workload;
  std::string api;
  Setup setup;
  Timer timer = Timer::automatic;
  bool cold = false;
  double budget_s = 0;
  double timeout_s = 0;
};

}  // namespace twinkern
