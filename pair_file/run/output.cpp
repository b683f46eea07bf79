#include "pair_file/run/output.hpp"

#include <fmt/core.h>

#include <cstring>

#include "pair_file/run/contents.hpp"

namespace twinkern::pair {

Values::Values(std::shared_ptr<const Array> array, const Slot& slot) : array_(std::move(array)) {
  if (!slot.arg->compares_sum) return;
  totals_.resize(slot.lanes);
  for (std::size_t i = 0, size = array_->size(); i < size; ++i)
    totals_[i % slot.lanes] += array_->at(i);
}

std::shared_ptr<const Array> Output::values() const {
  return written ? written : std::make_shared<Array>(values_in(*image, slot));
}

bool Output::is_unchanged(std::size_t index) const {
  const std::size_t width = bytes_of(image->number);
  const std::size_t stored = index / slot.lanes * slot.stored_lanes + index % slot.lanes;
  return !written ||
         std::memcmp(&written->data[index * width], &image->data[stored * width], width) == 0;
}

std::string Output::place_of(std::uint64_t index) const {
  return fmt::format("{}[{}]{}", name(), index / slot.lanes,
                     slot.lanes == 1 ? "" : fmt::format(" lane {}", index % slot.lanes));
}

const Output* find_output(const Outputs& outputs, const Arg& arg) {
  const auto found = std::ranges::find(outputs, arg.name, &Output::name);
  return found == outputs.end() ? nullptr : &*found;
}

}  // namespace twinkern::pair
