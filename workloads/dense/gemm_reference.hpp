#pragma once

#include "core/device/algebra.hpp"
#include "core/verify/verification.hpp"

namespace twinkern::gemm {

/// Throws InputError if alpha or beta is not a number that `real_parameter` accepts.
Gemm product_of(const Setup& setup);

/// Reference holds random matrices, and their product computed in f64.
class Reference {
 public:
  explicit Reference(const Setup& setup);

  /// Measures each error against the root of the sum of the element's squared terms. The tolerance
  /// is well below the error of rounding the inputs to TF32, for any k up to 100,000.
  [[nodiscard]] Verification verify(const std::vector<float>& result) const;

  Gemm product;
  std::vector<float> a;
  std::vector<float> b;
  std::vector<float> c;  ///< This is C before the product. It is all NaN if beta is 0.

 private:
  struct Sum {
    double value = 0;
    double squares = 0;  ///< This is the sum of the squares of the terms of `value`.
  };

  void compute_elements(std::uint64_t seed);
  void compute_rows(std::uint64_t seed);

  /// The elements that are compared lie where `rows_` and `columns_` cross.
  std::vector<std::size_t> rows_;
  std::vector<std::size_t> columns_;
  std::vector<Sum> elements_;
  /// If only a sample of elements is compared, each row of the product is also summed, with a
  /// random sign for each column. Otherwise `row_sums_` is empty.
  std::vector<Sum> row_sums_;
  std::vector<double> signs_;
};

}  // namespace twinkern::gemm
