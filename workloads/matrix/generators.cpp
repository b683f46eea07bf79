#include "workloads/matrix/generators.hpp"

#include <algorithm>
#include <array>
#include <charconv>
#include <cmath>
#include <numeric>
#include <span>

#include "core/util/random.hpp"

namespace twinkern::sparse {
namespace {

/// Counts are doubles until they are known to be small, so that none can wrap.
std::int64_t bounded_count(double count, const char* what) {
  if (count <= most_count) return static_cast<std::int64_t>(count);
  throw Refusal(
      fmt::format("it would have {:.15g} {}, and the most is {}", count, what, most_count));
}

double parse_size(const std::string& text) {
  const Strings units{"", "Ki", "Mi", "Gi"};
  const std::size_t digits = std::min(text.find_first_not_of("0123456789"), text.size());
  const auto unit = std::ranges::find(units, text.substr(digits));
  const double size = std::strtod(text.substr(0, digits).c_str(), nullptr);
  if (unit == units.end() || size < 1)
    throw Refusal(fmt::format("'{}' is no size from 1 (such as 200, 4Ki or 2Mi)", text));
  return std::ldexp(size, 10 * static_cast<int>(unit - units.begin()));
}

std::uint64_t parse_seed(const std::string& text) {
  std::uint64_t seed = 0;
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, seed);
  if (error == std::errc() && end == last) return seed;
  throw Refusal(fmt::format("'{}' is no seed from 0 to 2^64 - 1", text));
}

MatrixShape laplace_shape(int dimensions, double side) {
  const double face = dimensions == 2 ? side : side * side;
  const std::int64_t rows = bounded_count(face * side, "rows");
  return {rows, rows, bounded_count(face * (side + 2 * dimensions * (side - 1)), "entries"),
          1 + dimensions * static_cast<std::int64_t>(std::min(side - 1, 2.0))};
}

void fill_laplace(const Generator& generator, Matrix& matrix) {
  const auto side = static_cast<std::int32_t>(generator.size);
  const int dimensions = generator.dimensions;
  const std::array strides{1, side, side * side};
  std::array<std::int32_t, 3> point{};
  std::int32_t next = 0;
  const auto add = [&](std::int32_t column, double value) {
    matrix.columns[next] = column;
    matrix.values[next++] = value;
  };
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    for (int axis = dimensions - 1; axis >= 0; --axis)
      if (point[axis] > 0) add(row - strides[axis], -1);
    add(row, 2 * dimensions);
    for (int axis = 0; axis < dimensions; ++axis)
      if (point[axis] < side - 1) add(row + strides[axis], -1);
    matrix.row_starts[row + 1] = next;
    for (int axis = 0; axis < dimensions && ++point[axis] == side; ++axis) point[axis] = 0;
  }
}

/// Returns the length of the `rank`-th longest row: 9 (rows / rank)^(5/8) - 8, whose mean tends to
/// 16. It uses square roots because they, unlike pow, are rounded alike on every platform.
std::int64_t power_length(std::int64_t rows, std::int64_t rank) {
  const double root = std::sqrt(static_cast<double>(rows) / static_cast<double>(rank));
  return std::min<std::int64_t>(rows, std::llround(9 * root * std::sqrt(std::sqrt(root))) - 8);
}

/// Calls `take(length, count)` for each run of rows of one length, the longest first.
template <class Take>
void for_each_length(std::int64_t rows, const Take& take) {
  for (std::int64_t first = 1; first <= rows;) {
    const std::int64_t length = power_length(rows, first);
    std::int64_t last = first;
    for (std::int64_t beyond = rows + 1; beyond - last > 1;) {
      const std::int64_t middle = std::midpoint(last, beyond);
      (power_length(rows, middle) == length ? last : beyond) = middle;
    }
    take(length, last - first + 1);
    first = last + 1;
  }
}

MatrixShape power_shape(double size) {
  const std::int64_t rows = bounded_count(size, "rows");
  std::int64_t entries = 0;
  for_each_length(rows,
                  [&](std::int64_t length, std::int64_t count) { entries += length * count; });
  return {rows, rows, bounded_count(static_cast<double>(entries), "entries"),
          power_length(rows, 1)};
}

/// Returns 0 to `count` - 1. The standard distributions would differ between C++ libraries.
std::int32_t random_below(std::uint64_t seed, std::uint64_t index, std::uint64_t count) {
  return static_cast<std::int32_t>(random_bits(seed, index) % count);
}

void fill_power(const Generator& generator, Matrix& matrix) {
  const std::uint64_t order_seed = random_bits(generator.seed, 0);
  const std::uint64_t column_seed = random_bits(generator.seed, 1);
  const std::uint64_t value_seed = random_bits(generator.seed, 2);

  const std::span lengths = std::span(matrix.row_starts).subspan(1);
  auto next = lengths.begin();
  for_each_length(matrix.rows, [&](std::int64_t length, std::int64_t count) {
    next = std::fill_n(next, count, static_cast<std::int32_t>(length));
  });
  for (std::int32_t row = matrix.rows - 1; row > 0; --row)
    std::swap(lengths[row], lengths[random_below(order_seed, row, row + 1)]);
  std::partial_sum(lengths.begin(), lengths.end(), lengths.begin());

  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    const std::int32_t first = matrix.row_starts[row];
    const std::int32_t length = matrix.row_starts[row + 1] - first;
    const std::span columns = std::span(matrix.columns).subspan(first, length);
    // Sorted draws from a narrower range, each raised by its index, give distinct columns.
    for (std::int32_t i = 0; i < length; ++i)
      columns[i] = random_below(column_seed, first + i, matrix.cols - length + 1);
    std::ranges::sort(columns);
    for (std::int32_t i = 0; i < length; ++i) {
      columns[i] += i;
      matrix.values[first + i] = random_real(value_seed, first + i);
    }
  }
}

}  // namespace

bool is_generator(const std::string& name) {
  const std::size_t colon = name.find(':');
  return colon != std::string::npos &&
         contains({"laplace2d", "laplace3d", "powerlaw"}, name.substr(0, colon));
}

Generator parse_generator(const std::string& name) {
  const Strings parts = split(name, ':');
  const bool is_power = parts.at(0) == "powerlaw";
  if (parts.size() > (is_power ? 3 : 2))
    throw Refusal(fmt::format("write {}:N{}", parts[0], is_power ? " or powerlaw:N:SEED" : ""));
  const double size = parse_size(parts.at(1));
  Generator generator;
  if (!is_power) generator.dimensions = parts[0] == "laplace2d" ? 2 : 3;
  if (parts.size() == 3) generator.seed = parse_seed(parts[2]);
  generator.shape = is_power ? power_shape(size) : laplace_shape(generator.dimensions, size);
  generator.size = static_cast<std::int64_t>(size);
  return generator;
}

Matrix generate(const Generator& generator, const Limits& limits) {
  const MatrixShape& shape = generator.shape;
  require_memory(csr_bytes(shape.rows, shape.entries), limits);
  const auto rows = static_cast<std::int32_t>(shape.rows);
  Matrix matrix{rows, rows, std::vector<std::int32_t>(shape.rows + 1),
                std::vector<std::int32_t>(shape.entries), std::vector<double>(shape.entries)};
  (generator.dimensions == 0 ? fill_power : fill_laplace)(generator, matrix);
  return matrix;
}

}  // namespace twinkern::sparse
