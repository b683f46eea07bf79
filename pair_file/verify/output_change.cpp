#include "pair_file/verify/output_change.hpp"

#include <cmath>
#include <limits>

namespace twinkern::pair {
namespace {

OutputChange change_of_buffer(const Output& original, const Output& changed) {
  constexpr double infinity = std::numeric_limits<double>::infinity();
  const Values before(original.values(), original.slot);
  const Values after(changed.values(), changed.slot);
  if (before.array() == after.array()) return {};
  if (before.size() != after.size()) return {false, infinity, infinity};
  const std::size_t count =
      original.slot.compared_count && !original.slot.arg->compares_sum
          ? std::min<std::size_t>(*original.slot.compared_count * original.slot.lanes, after.size())
          : after.size();
  double largest_value = 0;
  double largest_change = 0;
  double value_squares = 0;
  double change_squares = 0;
  bool is_equal = true;
  for (std::size_t i = 0; i < count; ++i) {
    const Wide old_value = before.at(i);
    const Wide new_value = after.at(i);
    const auto size = static_cast<double>(std::abs(old_value));
    if (std::isfinite(size)) {
      largest_value = std::max(largest_value, size);
      value_squares += size * size;
    }
    if (old_value == new_value || (std::isnan(old_value) && std::isnan(new_value))) continue;
    is_equal = false;
    const auto change = static_cast<double>(std::abs(new_value - old_value));
    if (!std::isfinite(change)) return {false, infinity, infinity};
    largest_change = std::max(largest_change, change);
    change_squares += change * change;
  }
  if (is_equal) return {};
  return {false, largest_change / largest_value, std::sqrt(change_squares / value_squares)};
}

}  // namespace

OutputChange measure_change(const Outputs& original, const Outputs& repeated,
                            const Outputs& changed) {
  OutputChange all;
  for (const Output& output : changed) {
    const Output* before = find_output(original, *output.slot.arg);
    if (before == nullptr || output.slot.arg->is_scratch || before->changed + output.changed == 0)
      continue;
    const OutputChange one = change_of_buffer(*before, output);
    const Output* again = one.is_same ? nullptr : find_output(repeated, *output.slot.arg);
    if (again != nullptr && std::isfinite(one.typical) &&
        one.typical <= 2 * change_of_buffer(*before, *again).typical)
      continue;
    all = {all.is_same && one.is_same, std::max(all.largest, one.largest),
           std::max(all.typical, one.typical)};
  }
  return all;
}

}  // namespace twinkern::pair
