#include "pair_file/run/output.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <numeric>

#include "pair_file/run/contents.hpp"

namespace twinkern::pair {
namespace {

/// The name says how a buffer is judged, and the memory says how it began.
Slot under_name(Slot named, const Slot& stored) {
  if (named.arg == stored.arg) return named;
  const auto arg = std::make_shared<Arg>(*named.arg);
  arg->init = stored.arg->init;
  named.arg = arg.get();
  named.own_arg = arg;
  return named;
}

Output output_of(Slot slot, std::shared_ptr<const Array> image, Array now, const Slot& memory) {
  Output output{.slot = std::move(slot), .image = std::move(image), .stored_in = memory.arg->name};
  if (std::memcmp(now.data.data(), output.image->data.data(), now.data.size()) == 0) return output;
  output.written = std::make_shared<Array>(values_in(std::move(now), output.slot));
  for (std::size_t i = 0; i < output.slot.values(); ++i)
    output.changed += output.is_unchanged(i) ? 0 : 1;
  return output;
}

/// A vector's lanes stay together, and NaN comes last.
std::shared_ptr<const Array> sorted_elements(const Array& array, std::size_t lanes) {
  std::vector<std::size_t> order(array.size() / lanes);
  std::iota(order.begin(), order.end(), 0);
  const auto key = [&](std::size_t index) {
    const Wide value = array.at(index);
    return std::isnan(value) ? std::pair(true, Wide{0}) : std::pair(false, value);
  };
  std::ranges::sort(order, [&](std::size_t a, std::size_t b) {
    std::size_t lane = 0;
    while (lane + 1 < lanes && key(a * lanes + lane) == key(b * lanes + lane)) ++lane;
    return key(a * lanes + lane) < key(b * lanes + lane);
  });
  const auto sorted = std::make_shared<Array>(array);
  const std::size_t bytes = lanes * bytes_of(array.number);
  for (std::size_t i = 0; i < order.size(); ++i)
    std::memcpy(&sorted->data[i * bytes], &array.data[order[i] * bytes], bytes);
  return sorted;
}

}  // namespace

Values::Values(std::shared_ptr<const Array> array, const Slot& slot) : array_(std::move(array)) {
  if (slot.arg->compares_sorted) array_ = sorted_elements(*array_, slot.lanes);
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
  if (slot.column)
    return fmt::format("{}[{}].{}{}", slot.column->buffer, index / slot.lanes, slot.column->field,
                       slot.lanes == 1 ? "" : fmt::format("[{}]", index % slot.lanes));
  return fmt::format("{}[{}]{}", name(), index / slot.lanes,
                     slot.lanes == 1 ? "" : fmt::format(" lane {}", index % slot.lanes));
}

void add_outputs(const Slot& named, const Slot& stored, const std::shared_ptr<const Array>& image,
                 Array now, Outputs& outputs) {
  for (std::size_t i = 0; i < named.columns.size(); ++i) {
    Slot column = under_name(named.columns[i], stored.columns[i]);
    column.block_elements = named.block_elements;
    column.is_auxiliary = named.is_auxiliary;
    outputs.push_back(output_of(column, std::make_shared<Array>(column_of(*image, column)),
                                column_of(now, column), stored));
  }
  if (named.columns.empty())
    outputs.push_back(output_of(under_name(named, stored), image, std::move(now), stored));
}

const Output* find_output(const Outputs& outputs, const Arg& arg) {
  const auto found = std::ranges::find(outputs, arg.name, &Output::name);
  return found == outputs.end() ? nullptr : &*found;
}

}  // namespace twinkern::pair
