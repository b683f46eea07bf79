#include <fmt/core.h>

#include "backends/libraries/libraries.hpp"
#include "core/system/host.hpp"

// This function is declared here, since clang's tools cannot read the omp.h of g++.
extern "C" int omp_get_max_threads() noexcept;

namespace twinkern {
namespace {

/// Below this many values, waking the other threads costs more than they save.
constexpr std::int64_t values_worth_sharing = 1 << 14;

template <class T>
T* data_of(const Buffer* buffer) {
  return static_cast<T*>(buffer->native());
}

/// Returns an operation that calls `loop` with a zero of the precision's type.
template <class Loop>
std::unique_ptr<Kernel> in_precision(Precision precision, const Loop& loop) {
  if (precision == Precision::f32) return std::make_unique<LibraryCall>([loop] { loop(0.0F); });
  return std::make_unique<LibraryCall>([loop] { loop(0.0); });
}

/// Returns an operation that sets y[i] = change(a, x[i], y[i]) for every i.
template <class Change>
std::unique_ptr<Kernel> update(const Vectors& vectors, Place a, Buffer& x, Buffer& y,
                               const Change& change) {
  return in_precision(vectors.precision,
                      [n = vectors.size, a, &x, &y, change]<class T>(T /*zero*/) {
                        const T factor = data_of<T>(a.buffer)[a.index];
                        const T* in = data_of<T>(&x);
                        T* out = data_of<T>(&y);
#pragma omp parallel for simd schedule(static) if (parallel : n >= values_worth_sharing)
                        for (std::int64_t i = 0; i < n; ++i) out[i] = change(factor, in[i], out[i]);
                      });
}

class OpenMp : public Module, public Algebra {
 public:
  std::unique_ptr<Kernel> bind(const Launch& launch) override {
    throw std::logic_error("OpenMP has no kernel " + launch.kernel);
  }
  Algebra& algebra() override { return *this; }

  /// The sum is taken in short runs, which keeps its rounding error near that of a device's tree.
  std::unique_ptr<Kernel> dot(const Vectors& vectors, Buffer& x, Buffer& y, Place result) override {
    return in_precision(vectors.precision, [n = vectors.size, &x, &y, result]<class T>(T /*zero*/) {
      constexpr std::int64_t run = 512;
      const T* a = data_of<T>(&x);
      const T* b = data_of<T>(&y);
      long double total = 0;
#pragma omp parallel for schedule(static) reduction(+ : total) if (n >= values_worth_sharing)
      for (std::int64_t first = 0; first < n; first += run) {
        const std::int64_t end = std::min(first + run, n);
        T sum = 0;
#pragma omp simd reduction(+ : sum) simdlen(8)
        for (std::int64_t i = first; i < end; ++i) sum += a[i] * b[i];
        total += sum;
      }
      data_of<T>(result.buffer)[result.index] = static_cast<T>(total);
    });
  }

  std::unique_ptr<Kernel> axpy(const Vectors& vectors, Place a, Buffer& x, Buffer& y) override {
    return update(vectors, a, x, y,
                  [](auto factor, auto in, auto out) { return out + factor * in; });
  }

  std::unique_ptr<Kernel> xpay(const Vectors& vectors, Buffer& x, Place a, Buffer& y) override {
    return update(vectors, a, x, y,
                  [](auto factor, auto in, auto out) { return in + factor * out; });
  }

  std::unique_ptr<Kernel> multiply(const Vectors& vectors, Buffer& d, Buffer& x,
                                   Buffer& y) override {
    return in_precision(vectors.precision, [n = vectors.size, &d, &x, &y]<class T>(T /*zero*/) {
      const T* a = data_of<T>(&d);
      const T* b = data_of<T>(&x);
      T* out = data_of<T>(&y);
#pragma omp parallel for simd schedule(static) if (parallel : n >= values_worth_sharing)
      for (std::int64_t i = 0; i < n; ++i) out[i] = a[i] * b[i];
    });
  }

  std::unique_ptr<Kernel> spmv(const SparseView& matrix, Buffer& x, Buffer& y) override {
    if (matrix.slice_rows != 0) throw std::logic_error("the OpenMP baseline takes CSR");
    return in_precision(matrix.precision, [matrix, &x, &y]<class T>(T /*zero*/) {
      const auto* starts = data_of<std::int32_t>(matrix.starts);
      const auto* columns = data_of<std::int32_t>(matrix.columns);
      const T* values = data_of<T>(matrix.values);
      const T* in = data_of<T>(&x);
      T* out = data_of<T>(&y);
#pragma omp parallel for schedule(guided, 256) if (matrix.entries >= values_worth_sharing)
      for (std::int64_t row = 0; row < matrix.rows; ++row) {
        T sum = 0;
        for (std::int32_t k = starts[row]; k < starts[row + 1]; ++k)
          sum += values[k] * in[columns[k]];
        out[row] = sum;
      }
    });
  }

  std::unique_ptr<Kernel> gemm(const Gemm& product, Buffer& a, Buffer& b, Buffer& c) override {
    return bind_openblas(product, a, b, c, omp_get_max_threads());
  }

  std::unique_ptr<Kernel> fft(const Transform& transform, Buffer& in, Buffer& out) override {
    return bind_fftw(transform, in, out, omp_get_max_threads());
  }
};

}  // namespace

DeviceInfo host_device() {
  const std::uint64_t memory = host_available_bytes();
  const int threads = omp_get_max_threads();
  return {.api = host_api,
          .selector = "host",
          .name = host_cpu(),
          .kind = DeviceKind::cpu,
          .uuid = "",
          .runtime = fmt::format("OpenMP, {} threads", threads),
          .memory_bytes = memory,
          .max_buffer_bytes = memory,
          .cache_bytes = host_cache_bytes(),
          .compute_units = static_cast<std::uint64_t>(threads),
          .max_block_threads = 1,
          .max_block = {1, 1, 1},
          .has_f64 = true};
}

std::unique_ptr<Module> host_module() { return std::make_unique<OpenMp>(); }

}  // namespace twinkern
