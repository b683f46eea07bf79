#include "workloads/fdtd_reference.hpp"

#include <algorithm>
#include <cmath>

namespace twinkern::fdtd {
namespace {

constexpr double dt = 0.5;

/// Advances a strip of rows by one step, as if it were the whole grid. If the strip was cut from a
/// larger grid, its first and last rows become wrong, and the error moves inward by a row a step.
void advance(Rows& strip, std::size_t width) {
  auto& [ez, hx, hy] = strip.fields;
  const std::size_t height = strip.count;
  const auto at = [width](std::size_t i, std::size_t j) { return j * width + i; };
  for (std::size_t j = 0; j < height; ++j) {
    for (std::size_t i = 0; i < width; ++i) {
      if (j + 1 < height) hx[at(i, j)] -= dt * (ez[at(i, j + 1)] - ez[at(i, j)]);
      if (i + 1 < width) hy[at(i, j)] += dt * (ez[at(i + 1, j)] - ez[at(i, j)]);
    }
  }
  const std::vector<double> old = ez;
  for (std::size_t j = 1; j + 1 < height; ++j) {
    for (std::size_t i = 1; i + 1 < width; ++i) {
      ez[at(i, j)] +=
          dt * (hy[at(i, j)] - hy[at(i - 1, j)]) - dt * (hx[at(i, j)] - hx[at(i, j - 1)]);
    }
  }
  const auto absorb = [&](std::size_t i, std::size_t j) {
    const std::size_t ni = std::clamp<std::size_t>(i, 1, width - 2);
    const std::size_t nj = std::clamp<std::size_t>(j, 1, height - 2);
    const double distance = std::hypot(ni == i ? 0.0 : 1.0, nj == j ? 0.0 : 1.0);
    ez[at(i, j)] =
        old[at(ni, nj)] + (dt - distance) / (dt + distance) * (ez[at(ni, nj)] - old[at(i, j)]);
  };
  for (std::size_t i = 0; i < width; ++i) {
    absorb(i, 0);
    absorb(i, height - 1);
  }
  for (std::size_t j = 1; j + 1 < height; ++j) {
    absorb(0, j);
    absorb(width - 1, j);
  }
}

}  // namespace

Rows reference_rows(std::size_t size, const Start& start, std::size_t steps, std::size_t first,
                    std::size_t count) {
  const std::size_t margin = steps + 2;
  Rows strip{.first = first - std::min(first, margin)};
  strip.count = std::min(size, first + count + margin) - strip.first;
  for (std::size_t field = 0; field < strip.fields.size(); ++field) {
    strip.fields[field].reserve(strip.count * size);
    for (std::size_t j = strip.first; j < strip.first + strip.count; ++j) {
      for (std::size_t i = 0; i < size; ++i) strip.fields[field].push_back(start(field, i, j));
    }
  }
  for (std::size_t step = 0; step < steps; ++step) advance(strip, size);

  Rows rows{first, count};
  for (std::size_t field = 0; field < strip.fields.size(); ++field) {
    const double* begin = &strip.fields[field][(first - strip.first) * size];
    rows.fields[field].assign(begin, begin + count * size);
  }
  return rows;
}

}  // namespace twinkern::fdtd
