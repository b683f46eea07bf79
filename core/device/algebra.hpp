#pragma once

#include "core/device/device.hpp"
#include "core/workload/case_spec.hpp"

namespace twinkern {

/// A Place is one real in a buffer, which a library reads or writes without help from the host.
struct Place {
  Buffer* buffer = nullptr;
  std::size_t index = 0;
};

struct Vectors {
  Precision precision = Precision::f64;
  std::int64_t size = 0;
};

/// The matrix lies in a device's buffers and has 32-bit indices. Its format is CSR, or sliced ELL
/// that is padded with the column -1.
struct SparseView {
  Precision precision = Precision::f64;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  std::int64_t slice_rows = 0;  ///< The value 0 means CSR.
  Buffer* starts = nullptr;     ///< The buffer holds the start of each row or slice.
  Buffer* columns = nullptr;
  Buffer* values = nullptr;
};

/// A Gemm is C = alpha A B + beta C in f32, where A is m by k and B is k by n. All are
/// column-major, with no gaps. C is not read where beta is 0.
struct Gemm {
  std::int32_t m = 0;
  std::int32_t n = 0;
  std::int32_t k = 0;
  float alpha = 1;
  float beta = 0;
};

/// A Transform is a batch of Fourier transforms, out of place and not normalised, with no gaps.
struct Transform {
  Precision precision = Precision::f32;
  std::vector<std::int64_t> sides;  ///< The contiguous side comes first.
  std::int64_t batch = 1;
  bool is_inverse = false;
  /// The spectrum of a real signal holds sides[0] / 2 + 1 values of each row.
  bool is_real = false;
};

/// An Algebra offers the operations of a device's libraries to baselines. Each call binds one
/// operation. Its set-up is done then or at its first `enqueue`, which is never timed, and may
/// overwrite the buffers. A call throws Unsupported, with the remedy, where a library is lacking.
class Algebra {
 public:
  virtual ~Algebra() = default;
  virtual std::unique_ptr<Kernel> dot(const Vectors& vectors, Buffer& x, Buffer& y, Place result);
  /// Binds y += a x.
  virtual std::unique_ptr<Kernel> axpy(const Vectors& vectors, Place a, Buffer& x, Buffer& y);
  /// Binds y = x + a y.
  virtual std::unique_ptr<Kernel> xpay(const Vectors& vectors, Buffer& x, Place a, Buffer& y);
  /// Binds y = d x, value by value.
  virtual std::unique_ptr<Kernel> multiply(const Vectors& vectors, Buffer& d, Buffer& x, Buffer& y);
  virtual std::unique_ptr<Kernel> spmv(const SparseView& matrix, Buffer& x, Buffer& y);
  virtual std::unique_ptr<Kernel> gemm(const Gemm& product, Buffer& a, Buffer& b, Buffer& c);
  /// The inverse of a real transform overwrites `in`.
  virtual std::unique_ptr<Kernel> fft(const Transform& transform, Buffer& in, Buffer& out);
};

class LibraryCall : public Kernel {
 public:
  explicit LibraryCall(std::function<void()> work) : work_(std::move(work)) {}
  void enqueue() override { work_(); }

 private:
  std::function<void()> work_;
};

/// Gives a kernel that enqueues each of `kernels` in turn.
std::unique_ptr<Kernel> in_sequence(std::vector<std::unique_ptr<Kernel>> kernels);

}  // namespace twinkern
