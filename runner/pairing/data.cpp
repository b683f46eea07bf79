#include "runner/pairing/data.hpp"

#include <cmath>
#include <cstring>
#include <set>

#include "record/format/file_layout.hpp"

namespace twinkern::pairing {
namespace {

constexpr std::uint64_t sample_elements = 2048;
/// Fewer elements than this tell nothing of where they come from.
constexpr std::uint64_t least_sample_elements = 32;

bool is_whole_blob(const Data& data) { return data.bytes == data.blob->bytes; }

/// Counts the values that are near, and all that are not 0 in both.
std::pair<std::size_t, std::size_t> count_near(const pair::Array& a, const pair::Array& b) {
  Wide largest = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    largest = std::max(largest, std::isfinite(a.at(i)) ? std::abs(a.at(i)) : 0);
  std::pair<std::size_t, std::size_t> counts;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const Wide x = a.at(i);
    const Wide y = b.at(i);
    if ((x == 0 && y == 0) || (std::isnan(x) && std::isnan(y))) continue;
    const Wide allowed = is_real(a.number) ? 1e-3L * std::abs(x) + 1e-5L * largest : 0;
    counts.first += x == y || std::abs(x - y) <= allowed ? 1 : 0;
    ++counts.second;
  }
  return counts;
}

/// Gives the mean and the variance.
std::pair<Wide, Wide> moments_of(const pair::Array& values) {
  Wide sum = 0;
  Wide squares = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    sum += values.at(i);
    squares += values.at(i) * values.at(i);
  }
  const Wide mean = sum / values.size();
  return {mean, squares / values.size() - mean * mean};
}

}  // namespace

std::string Data::read(std::uint64_t from, std::uint64_t most) const {
  return recording->read(*blob, offset + from, std::min(most, bytes - std::min(from, bytes)));
}

std::optional<std::uint8_t> Data::only_byte() const {
  const std::string first = read(0, 1);
  for (std::uint64_t at = 0, step = 4096; at < bytes; at += step, step = record::chunk_bytes) {
    if (read(at, step).find_first_not_of(first) != std::string::npos) return std::nullopt;
  }
  return first.empty() ? 0 : first[0];
}

bool Data::operator==(const Data& other) const {
  if (bytes != other.bytes) return false;
  if (offset == other.offset && *blob == *other.blob) return true;
  if (is_whole_blob(*this) && is_whole_blob(other)) return false;
  for (std::uint64_t at = 0; at < bytes; at += record::chunk_bytes) {
    if (read(at, record::chunk_bytes) != other.read(at, record::chunk_bytes)) return false;
  }
  return true;
}

pair::Array values_of(const Data& data, const Element& element, std::uint64_t first,
                      std::uint64_t count) {
  const std::string bytes = data.read(first * element.bytes(), count * element.bytes());
  const std::size_t found = bytes.size() / element.bytes();
  pair::Array values = pair::Array::of_size(element.number, found * element.lanes);
  const std::size_t run = element.lanes == element.stored_lanes
                              ? values.data.size()
                              : values.data.size() / std::max<std::size_t>(found, 1);
  for (std::size_t i = 0; i * run < values.data.size(); ++i)
    std::memcpy(&values.data[i * run], &bytes[i * element.bytes()], run);
  return values;
}

bool are_near(const Data& a, const Element& of_a, const Data& b, const Element& of_b,
              std::size_t least_percent) {
  if (of_a == of_b && is_whole_blob(a) && is_whole_blob(b) && a == b) return true;
  const std::uint64_t common = std::min(a.bytes / of_a.bytes(), b.bytes / of_b.bytes());
  const std::uint64_t count = std::min(common, sample_elements);
  std::size_t near = 0;
  std::size_t all = 0;
  for (std::uint64_t part = 0; part <= (common > count ? 4 : 0); ++part) {
    const std::uint64_t first = (common - count) * part / 4;
    const auto counts =
        count_near(values_of(a, of_a, first, count), values_of(b, of_b, first, count));
    near += counts.first;
    all += counts.second;
  }
  return 100 * near >= least_percent * all;
}

bool look_drawn_alike(const Data& a, const Element& of_a, const Data& b, const Element& of_b) {
  const std::uint64_t count =
      std::min({a.bytes / of_a.bytes(), b.bytes / of_b.bytes(), 8 * sample_elements});
  if (count < least_sample_elements) return false;
  const pair::Array x = values_of(a, of_a, 0, count);
  const pair::Array y = values_of(b, of_b, 0, count);
  const auto [near, all] = count_near(x, y);
  const auto [x_mean, x_variance] = moments_of(x);
  const auto [y_mean, y_variance] = moments_of(y);
  // The means may lie 6 standard errors apart. Two draws share few values, but a slip spares most.
  return 4 * near < 3 * all && x_variance < 2 * y_variance && y_variance < 2 * x_variance &&
         (x_mean - y_mean) * (x_mean - y_mean) < 36 * (x_variance + y_variance) / count;
}

bool is_varied(const Data& data, const Element& element) {
  const pair::Array values = values_of(data, element, 0, sample_elements);
  std::set<Wide> distinct;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (!std::isnan(values.at(i))) distinct.insert(values.at(i));
  }
  return values.size() >= least_sample_elements && 2 * distinct.size() > values.size();
}

bool have_near_totals(const Data& a, const Element& of_a, const Data& b, const Element& of_b) {
  const auto total = [](const pair::Array& values) {
    return moments_of(values).first * values.size();
  };
  const Wide first = total(values_of(a, of_a));
  return std::abs(first - total(values_of(b, of_b))) < 1e-3L * std::abs(first);
}

bool looks_like(const Data& data, Number number) {
  const pair::Array values = values_of(data, {number}, 0, sample_elements);
  std::size_t likely = 0;
  std::size_t all = 0;
  for (std::size_t i = 0; i < values.size(); ++i) {
    const Wide size = std::abs(values.at(i));
    if (size == 0) continue;
    // Reals are seldom tiny or huge, and wide integers seldom need their upper half.
    const bool is_likely =
        is_real(number) ? size > 1e-12L && size < 1e12L : bytes_of(number) < 8 || size < 0x1p32L;
    likely += is_likely ? 1 : 0;
    ++all;
  }
  return 10 * likely >= 9 * all && (all > 0 || !is_real(number));
}

}  // namespace twinkern::pairing
