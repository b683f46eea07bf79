#include "pair_file/run/contents.hpp"

#include <fmt/core.h>

#include <cmath>
#include <cstring>

#include "core/util/random.hpp"

namespace twinkern::pair {
namespace {

using Generator = std::function<Wide(std::uint64_t)>;
using enum Content::Kind;

std::uint64_t stream_of(const std::string& name, std::uint64_t seed) {
  return random_bits(seed, std::stoull(content_hash(name).substr(0, 15), nullptr, 16));
}

/// Integers run from `least` to `most`, and reals from `least` to just below `most`.
Generator uniform(Number number, Wide least, Wide most, std::uint64_t stream) {
  if (!is_real(number)) {
    return [=](std::uint64_t i) {
      return least + std::min(std::floor(random_bits(stream, i) * 0x1p-64L * (most - least + 1)),
                              most - least);
    };
  }
  const Wide last = std::max(least, most - ulp_of(number, most * (1 - epsilon_of(number))));
  return [=](std::uint64_t i) {
    return std::min(
        least + static_cast<double>(random_bits(stream, i) >> 11U) * 0x1p-53 * (most - least),
        last);
  };
}

Generator generator_of(const Content& content, const Slot& slot, Number number,
                       std::uint64_t seed) {
  const Arg& arg = *slot.arg;
  if (content.kind == formula) return content.detail.of_index(slot.variables, number);
  if (content.kind == iota) {
    const std::uint64_t values =
        slot.column ? slot.count * slot.column->field_numbers : slot.values();
    require_in_type(values - 1, number, [&] { return content.detail.origin + ": iota"; });
    return [](std::uint64_t i) { return i; };
  }
  const Wide least = arg.range.empty() ? 0 : arg.range[0].value(slot.variables, number);
  const Wide usual_most = is_real(number) ? 1 : 99;
  const Wide most = arg.range.empty() ? usual_most : arg.range[1].value(slot.variables, number);
  if (most < least) throw InputError(arg.range[0].origin + ": ends before it starts");
  return uniform(number, least, most, stream_of(arg.name, seed));
}

Array converted(Array from, Number number, const std::string& origin) {
  if (from.number == number) return from;
  Array to = Array::of_size(number, from.size());
  for (std::size_t i = 0; i < from.size(); ++i) {
    const Wide value = from.at(i);
    if (!is_real(number) || std::isfinite(value))
      require_in_type(value, number,
                      [&] { return fmt::format("{}: value {} of the file", origin, i); });
    to.set(i, value);
  }
  return to;
}

Array gather(const Array& structs, const Stride& stride, Number number, std::uint64_t count) {
  const std::size_t width = bytes_of(number);
  Array values = Array::of_size(number, count * stride.offsets.size());
  std::byte* to = values.data.data();
  for (std::uint64_t i = 0; i < count; ++i) {
    for (const std::size_t offset : stride.offsets) {
      std::memcpy(to, &structs.data[i * stride.struct_bytes + offset], width);
      to += width;
    }
  }
  return values;
}

/// A file that is longer than the buffer is cut.
Array values_in_file(const DataFile& data, const Slot& slot) {
  Array values = read_array(data.path, data.stride ? Number::u8 : data.number);
  if (data.stride)
    values =
        gather(values, *data.stride, data.number, values.data.size() / data.stride->struct_bytes);
  values.data.resize(std::min<std::uint64_t>(values.size(), slot.values()) *
                     bytes_of(values.number));
  return values;
}

Array values_of(const Content& content, const DataFile& data, const Slot& slot,
                std::uint64_t seed) {
  const Number number = slot.type.number;
  if (content.kind == file)
    return converted(values_in_file(data, slot), number, content.detail.origin);
  Array values = Array::of_size(number, slot.values());
  const Generator generate = generator_of(content, slot, number, seed);
  // The index counts the values of a whole field, though another side may have split that.
  const std::size_t first = slot.column ? slot.column->first_number : 0;
  const std::size_t step = slot.column ? slot.column->field_numbers : slot.lanes;
  for (std::size_t element = 0, i = 0; element < slot.count; ++element) {
    for (std::size_t lane = 0; lane < slot.lanes; ++lane)
      values.set(i++, generate(element * step + first + lane));
  }
  return values;
}

void copy_elements(const Array& from, std::size_t from_lanes, Array& to, std::size_t to_lanes,
                   std::uint64_t count) {
  const std::size_t width = bytes_of(from.number);
  for (std::size_t i = 0; i < count; ++i)
    std::memcpy(&to.data[i * to_lanes * width], &from.data[i * from_lanes * width],
                std::min(from_lanes, to_lanes) * width);
}

/// Guard values differ between buffers, so that neither a copy nor arithmetic leaves them as they
/// are.
Generator guard_values(const Slot& slot, std::uint64_t seed) {
  const Number number = slot.type.number;
  return uniform(number, is_real(number) ? 1000 : least_of(number),
                 is_real(number) ? 2000 : most_of(number), stream_of(slot.arg->name, ~seed));
}

Number total_type(const Slot& slot) {
  return is_real(slot.type.number) ? Number::f64 : Number::i64;
}

/// Gives the byte that fills a buffer without `init`. A real then holds NaN. An integer has no such
/// value, so each side gets another byte, and two sides that leave it unwritten do not agree.
std::byte poison_of(Number number, std::size_t side) {
  if (is_real(number)) return std::byte{0xff};
  // The modulus is prime, so the first 127 sides differ. They begin with 0xcd and 0xab.
  return static_cast<std::byte>(0x80 + (0x4d + 93 * side) % 127);
}

}  // namespace

void require_fillable(const Slot& slot) {
  const Arg& arg = *slot.arg;
  for (const Content* content : {&arg.init, &arg.expect}) {
    const bool is_total = content == &arg.expect && arg.compares_sum;
    if (content->kind != none && content->kind != file)
      generator_of(*content, slot, is_total ? total_type(slot) : slot.type.number, 0)(0);
  }
}

Array initial_image(const Slot& slot, std::size_t side, std::uint64_t seed) {
  const Number number = slot.type.number;
  Array image{number};
  const std::size_t bytes = slot.count * slot.element_bytes();
  if (!slot.columns.empty()) {
    image.data.resize(bytes);
    for (const Slot& column : slot.columns)
      put_column(initial_image(column, side, seed), column, image);
  } else if (slot.arg->init.kind == none) {
    image.data.assign(bytes, poison_of(number, side));
  } else if (Array values = values_of(slot.arg->init, slot.init_file, slot, seed);
             slot.lanes == slot.stored_lanes) {
    image = std::move(values);
  } else {
    image.data.resize(bytes);
    copy_elements(values, slot.lanes, image, slot.stored_lanes, values.size() / slot.lanes);
  }
  const Generator guard = guard_values(slot, seed);
  image.data.resize(bytes + slot.guard_count * slot.element_bytes());
  for (std::size_t i = slot.count * slot.stored_lanes; i < image.size(); ++i)
    image.set(i, guard(i));
  return image;
}

Array front_guard(const Slot& slot, std::uint64_t seed) {
  Array zone{slot.type.number, std::vector<std::byte>(slot.front_bytes)};
  const Generator guard = guard_values(slot, seed);
  for (std::size_t i = 0, size = zone.size(); i < size; ++i) zone.set(i, guard(~i));
  return zone;
}

Array values_in(Array image, const Slot& slot) {
  if (slot.lanes == slot.stored_lanes) {
    image.data.resize(slot.count * slot.element_bytes());
    return image;
  }
  Array values = Array::of_size(image.number, slot.values());
  copy_elements(image, slot.stored_lanes, values, slot.lanes, slot.count);
  return values;
}

Array expected_values(const Slot& slot) {
  const Content& expect = slot.arg->expect;
  if (!slot.arg->compares_sum) return values_of(expect, slot.expect_file, slot, 0);
  if (expect.kind == file) return read_array(slot.expect_file.path, slot.expect_file.number);
  Array totals = Array::of_size(total_type(slot), slot.lanes);
  for (std::size_t lane = 0; lane < slot.lanes; ++lane)
    totals.set(lane, generator_of(expect, slot, totals.number, 0)(lane));
  return totals;
}

Array recorded_values(const Slot& slot) { return values_in_file(slot.recorded_file, slot); }

Array column_of(const Array& image, const Slot& column) {
  return gather(image, column.stride, column.type.number, column.count);
}

void put_column(const Array& values, const Slot& column, Array& image) {
  const std::size_t width = bytes_of(values.number);
  const std::byte* from = values.data.data();
  for (std::uint64_t i = 0; i < column.count; ++i) {
    for (const std::size_t offset : column.stride.offsets) {
      std::memcpy(&image.data[i * column.stride.struct_bytes + offset], from, width);
      from += width;
    }
  }
}

}  // namespace twinkern::pair
