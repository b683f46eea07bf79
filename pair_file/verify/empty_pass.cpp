#include "pair_file/verify/empty_pass.hpp"

#include <fmt/core.h>

#include <cmath>

namespace twinkern::pair {
namespace {

/// An output is hardly written where fewer than one in this many of its values change.
constexpr std::uint64_t values_for_each_written = 20;

std::string why_empty(const Output& output, std::uint64_t meant) {
  const std::string& name = output.name();
  if (output.changed == 0) return name + " is as it was before the launch";
  // A user who gives `expect` knows that the answer is a plain one.
  if (output.slot.arg->expect.kind != Content::Kind::none) return {};
  bool has_zero = false;
  bool has_infinity = false;
  bool has_number = false;
  for (std::size_t i = 0; i < output.slot.values() && !has_number; ++i) {
    if (output.is_unchanged(i)) continue;
    const Wide value = output.written->at(i);
    (value == 0 ? has_zero : std::isfinite(value) ? has_number : has_infinity) = true;
  }
  // A kernel that zeroes some of its random inputs, as a clamp does, shows which ones it chose.
  const bool is_whole = output.changed == output.slot.values() ||
                        output.slot.arg->init.kind != Content::Kind::random || has_infinity;
  if (!has_number && is_whole) {
    return fmt::format("{} is {}",
                       output.changed == output.slot.values() ? name : "what is written to " + name,
                       !has_infinity ? "all zeros"
                       : has_zero    ? "all zeros or infinite"
                                     : "all infinite");
  }
  if (output.changed * values_for_each_written >= meant) return {};
  return fmt::format(
      "{} is hardly written: {} of its {} values changed. Check its count and the arguments that "
      "bound the kernel, or make it an `output` and say how many elements it `writes`",
      name, output.changed, output.slot.values());
}

/// Kernels often change only some fields of their structs.
bool has_written_field(const Outputs& outputs, const Slot& slot) {
  return slot.column && std::ranges::any_of(outputs, [&](const Output& other) {
           return other.changed > 0 && other.slot.column &&
                  other.slot.column->buffer == slot.column->buffer;
         });
}

}  // namespace

EmptyOutputs find_empty_outputs(const Outputs& outputs) {
  EmptyOutputs found;
  std::uint64_t empty_values = 0;
  std::uint64_t telling_values = 0;
  for (const Output& output : outputs) {
    const Slot& slot = output.slot;
    if (slot.arg->is_scratch || slot.is_auxiliary ||
        (output.changed == 0 && (!slot.arg->is_output || has_written_field(outputs, slot))))
      continue;
    const std::uint64_t meant =
        slot.written_count.value_or(slot.compared_count.value_or(slot.count)) * slot.lanes;
    const std::string reason = why_empty(output, meant);
    if (reason.empty()) {
      telling_values += meant;
      continue;
    }
    found.reasons.push_back(reason);
    // A draft takes every pointer without `const` for an output, though many are inputs.
    const Content::Kind init = slot.arg->init.kind;
    const bool may_be_input =
        output.changed == 0 && (init == Content::Kind::random || init == Content::Kind::file ||
                                slot.arg->expect.kind != Content::Kind::none);
    if (slot.arg->is_output && !may_be_input) empty_values += meant;
  }
  found.prevail = telling_values == 0 || empty_values > telling_values;
  if (found.prevail && found.reasons.empty())
    found.reasons = {"the kernels write no buffer that is compared"};
  return found;
}

}  // namespace twinkern::pair
