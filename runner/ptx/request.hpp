#pragma once

#include "ptx_tools/analysis/occupancy.hpp"
#include "ptx_tools/parse/names.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// The options that say how a `ptx` command gets its PTX.
std::vector<OptionInfo> ptx_input_options();

/// The inputs of a `ptx` command.
struct PtxRequest {
  Strings operands;
  Settings settings;

  [[nodiscard]] bool has(const std::string& option) const { return settings.contains(option); }
  /// All that were given.
  [[nodiscard]] Strings values(const std::string& option) const;
  /// Of an option that takes only one; "" where it is not given.
  [[nodiscard]] std::string value(const std::string& option) const;
  /// The value, split at the blanks that are not between quotes.
  [[nodiscard]] Strings words(const std::string& option) const;

  [[nodiscard]] ptx::Selection selection() const;
  /// Of a list; "" where it has several items, or is not given.
  [[nodiscard]] std::string only_item(const std::string& option) const;
  /// Throws InputError where any of these is given, since it would have no effect.
  void refuse(const Strings& options, const std::string& reason) const;
};

}  // namespace twinkern
