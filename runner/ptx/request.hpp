#pragma once

#include "ptx_tools/analysis/occupancy.hpp"
#include "ptx_tools/parse/names.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// Returns the options that say how a `ptx` command gets its PTX.
std::vector<OptionInfo> ptx_input_options();

struct PtxRequest {
  Strings operands;
  Settings settings;

  [[nodiscard]] bool has(const std::string& option) const { return settings.contains(option); }
  /// Throws InputError for an empty value.
  [[nodiscard]] Strings values(const std::string& option) const;
  /// Returns "" where the option is not given. Throws InputError where it is given twice.
  [[nodiscard]] std::string value(const std::string& option) const;
  /// Splits the option's value at the blanks that are not between quotes.
  [[nodiscard]] Strings words(const std::string& option) const;

  [[nodiscard]] ptx::Selection selection() const;
  /// Returns "" where the option's list has several items, or is not given.
  [[nodiscard]] std::string only_item(const std::string& option) const;
  /// Throws InputError where any of these options is given, since it would have no effect.
  void refuse(const Strings& options, const std::string& reason) const;
};

}  // namespace twinkern
