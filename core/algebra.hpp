#pragma once

#include "core/case_spec.hpp"
#include "core/device.hpp"

namespace twinkern {

/// One real in a buffer, where a library reads or leaves it without the host.
struct Place {
  Buffer* buffer = nullptr;
  std::size_t index = 0;
};

struct Vectors {
  Precision precision = Precision::f64;
  std::int64_t size = 0;
};

/// A matrix in a device's buffers, with 32-bit indices: CSR, or sliced ELL that is padded with the
/// column -1.
struct SparseView {
  Precision precision = Precision::f64;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t entries = 0;
  std::int64_t slice_rows = 0;  ///< 0 for CSR
  Buffer* starts = nullptr;     ///< of each row or slice
  Buffer* columns = nullptr;
  Buffer* values = nullptr;
};

/// A baseline's linear algebra. Each call binds an operation; whatever set-up that needs is done
/// at its first `enqueue`, which is never timed. They throw Unsupported, with the remedy.
class Algebra {
 public:
  virtual ~Algebra() = default;
  virtual std::unique_ptr<Kernel> dot(const Vectors& vectors, Buffer& x, Buffer& y,
                                      Place result) = 0;
  /// y += a x
  virtual std::unique_ptr<Kernel> axpy(const Vectors& vectors, Place a, Buffer& x, Buffer& y) = 0;
  /// y = x + a y
  virtual std::unique_ptr<Kernel> xpay(const Vectors& vectors, Buffer& x, Place a, Buffer& y) = 0;
  /// y = d x, value by value
  virtual std::unique_ptr<Kernel> multiply(const Vectors& vectors, Buffer& d, Buffer& x,
                                           Buffer& y) = 0;
  virtual std::unique_ptr<Kernel> spmv(const SparseView& matrix, Buffer& x, Buffer& y) = 0;
};

/// For an operation that is a function.
class LibraryCall : public Kernel {
 public:
  explicit LibraryCall(std::function<void()> work) : work_(std::move(work)) {}
  void enqueue() override { work_(); }

 private:
  std::function<void()> work_;
};

}  // namespace twinkern
