#pragma once

#include <functional>

#include "runner/pairing/sides/side.hpp"
#include "runner/pairing/write/loops.hpp"

namespace twinkern::pairing {

/// A Value is an argument by value, of one side's launch.
struct Value {
  std::string name{};
  std::string bytes{};
  const record::Argument* argument = nullptr;
  draft::TypeLayout layout{};  ///< The layout has no leaves where the type is not known.
};

/// The map holds a launch's values by their places among its arguments.
using Values = std::map<std::size_t, Value>;
Values values_in_launch(const Side& side, const record::Launch& launch);

struct SharingRule {
  bool has_same_inputs = true;
  /// The host has read results by now, so its reals may differ between the programs by rounding.
  bool follows_results = false;
};

/// Pairs the values of twin launches. They get one name, and the second side gets the first's
/// where it is an input like the buffers. Gives whether any has changed.
bool share_values(const Sides& sides, const Both<const record::Launch*>& launches,
                  const SharingRule& rule, Both<Values>& values, Remarks& remarks);

/// Gives the value's keys in a pair file, apart from its name.
Form form_of_value(const Value& value, Language language,
                   const std::function<std::string(const record::Place&)>& name_of_buffer);

}  // namespace twinkern::pairing
