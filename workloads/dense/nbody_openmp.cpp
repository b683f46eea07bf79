// This file is built with -fno-math-errno, without which no square root is vectorised.
#include "core/device/algebra.hpp"
#include "workloads/dense/nbody_solver.hpp"
#include "workloads/widest_vectors.hpp"

namespace twinkern::nbody {
namespace {

/// `columns` holds every x, then every y, z and mass.
template <class T>
TK_WIDEST_VECTORS void pull_on(const T* own, const T* columns, std::size_t count,
                               T softening_squared, T* pull) {
  T x = 0;
  T y = 0;
  T z = 0;
#pragma omp simd reduction(+ : x, y, z)
  for (std::size_t j = 0; j < count; ++j) {
    const T dx = columns[j] - own[0];
    const T dy = columns[count + j] - own[1];
    const T dz = columns[2 * count + j] - own[2];
    const T squared = softening_squared + dx * dx + dy * dy + dz * dz;
    const T strength = columns[3 * count + j] / (squared * std::sqrt(squared));
    x += strength * dx;
    y += strength * dy;
    z += strength * dz;
  }
  pull[0] = x;
  pull[1] = y;
  pull[2] = z;
  pull[3] = 0;
}

template <class T>
std::unique_ptr<Kernel> bind(const Physics& physics, Buffer& positions, Buffer& velocities,
                             Buffer& pulls) {
  const std::size_t count = positions.bytes() / sizeof(T) / 4;
  return std::make_unique<LibraryCall>([physics, count, x = static_cast<T*>(positions.native()),
                                        v = static_cast<T*>(velocities.native()),
                                        a = static_cast<T*>(pulls.native()),
                                        columns = std::vector<T>(4 * count)]() mutable {
    const auto step = static_cast<T>(physics.step);
    for (std::size_t i = 0; i < 4 * count; ++i) columns[i % 4 * count + i / 4] = x[i];
#pragma omp parallel for schedule(static) if (count > 256)
    for (std::size_t i = 0; i < count; ++i) {
      pull_on(&x[4 * i], columns.data(), count,
              static_cast<T>(physics.softening * physics.softening), &a[4 * i]);
      for (std::size_t at = 4 * i; at < 4 * i + 3; ++at) {
        v[at] += step * a[at];
        x[at] += step * v[at];
      }
    }
  });
}

}  // namespace

std::unique_ptr<Kernel> bind_openmp(Precision precision, const Physics& physics, Buffer& positions,
                                    Buffer& velocities, Buffer& pulls) {
  return precision == Precision::f32 ? bind<float>(physics, positions, velocities, pulls)
                                     : bind<double>(physics, positions, velocities, pulls);
}

}  // namespace twinkern::nbody
