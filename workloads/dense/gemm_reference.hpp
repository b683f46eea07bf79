#pragma once

#include "core/device/algebra.hpp"
#include "core/verify/verification.hpp"

namespace twinkern::gemm {

/// Throws InputError for an alpha or a beta that is no fit number.
Gemm product_of(const Setup& setup);

/// Random matrices, and their product in f64.
class Reference {
 public:
  explicit Reference(const Setup& setup);

  /// An error is measured against the root of the sum of its squared terms. The tolerance is well
  /// below what TF32's rounding of the inputs costs, for any k up to 100,000.
  [[nodiscard]] Verification check(const std::vector<float>& result) const;

  Gemm product;
  std::vector<float> a;
  std::vector<float> b;
  std::vector<float> c;  ///< at the start; NaN where beta is 0

 private:
  struct Sum {
    double value = 0;
    double squares = 0;  ///< of its terms
  };

  void compute_elements(std::uint64_t seed);
  void compute_rows(std::uint64_t seed);

  std::vector<std::size_t> rows_;  ///< the elements compared lie where these cross the columns
  std::vector<std::size_t> columns_;
  std::vector<Sum> elements_;
  /// Where those are a sample: each row of the product, added up with a sign for each column.
  std::vector<Sum> row_sums_;
  std::vector<double> signs_;
};

}  // namespace twinkern::gemm
