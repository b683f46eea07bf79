#include <fmt/core.h>

#include <cmath>

#include "workloads/assembled.hpp"
#include "workloads/matrix/parameter.hpp"
#include "workloads/reals.hpp"
#include "workloads/sparse/reference.hpp"
#include "workloads/sparse/storage.hpp"
#include "workloads/sparse/workloads.hpp"

namespace twinkern::sparse {
namespace {

Format format_of(const Setup& setup) {
  if (setup.variant == "matched") return Format::ell;
  if (is_tuned(setup) && lanes_of(setup) > 1) return Format::lanes;
  if (is_tuned(setup)) return has_even_rows(stats_of(setup)) ? Format::sliced : Format::tiled;
  return setup.variant == "cusparse-sell" ? Format::sell : Format::csr;
}

struct SpmvReference {
  std::shared_ptr<const Matrix> matrix;
  Precision precision;
  Vector x;
  Product expected{};
};

/// A row of n entries may be off by (2 + sqrt n) epsilons of its |A| |x|. That bound is the worst
/// case up to n = 10, and far beyond what longer sums reach.
Verification verify_rows(const SpmvReference& reference, const Vector& y) {
  const Matrix& matrix = *reference.matrix;
  const double underflow = reference.precision == Precision::f32
                               ? std::numeric_limits<float>::min()
                               : std::numeric_limits<double>::min();
  WorstError worst;
  for (std::int32_t row = 0; row < matrix.rows; ++row) {
    const double length = matrix.row_starts[row + 1] - matrix.row_starts[row];
    const double room = (2 + std::sqrt(length)) * (reference.expected.scale[row] +
                                                   underflow / epsilon_in(reference.precision));
    worst.add((y[row] - reference.expected.y[row]) / room, 0, row);
  }
  Verification verification{worst.error, epsilon_in(reference.precision),
                            "every row, relative to its own terms"};
  verification.unit = "relative";
  if (worst.error != 0)
    verification.worst = fmt::format("row {} is {}, and the reference {}", worst.index,
                                     y[worst.index], reference.expected.y[worst.index]);
  return verification;
}

class Multiplying : public Instance {
 public:
  Multiplying(const SpmvReference& reference, const Setup& setup, Module& module,
              const Buffers& buffers)
      : reference_(reference),
        storage_(*reference.matrix, setup, format_of(setup), buffers),
        x_(*buffers.at("x")),
        y_(*buffers.at("y")),
        kernel_(storage_.bind(module, x_, y_)) {}

  void reset() override {
    storage_.upload();
    fill_reals(x_, reference_.precision, [&](std::size_t i) { return reference_.x[i]; });
    y_.poison();
  }

  void iterate() override { kernel_->enqueue(); }

  std::optional<Verification> verify() override {
    iterate();
    return verify_rows(reference_, read_reals(y_, reference_.precision));
  }

  [[nodiscard]] Params observe(const DeviceInfo& /*device*/) const override {
    return {{"format", storage_.title()}};
  }

 private:
  const SpmvReference& reference_;
  Storage storage_;
  Buffer& x_;
  Buffer& y_;
  std::unique_ptr<Kernel> kernel_;
};

class OneProduct : public Problem {
 public:
  explicit OneProduct(const Setup& setup)
      : reference_{shared_matrix(setup.words.at("matrix")), setup.precision, {}} {
    reference_.x = random_vector(reference_.matrix->cols, setup.precision, setup.seed);
    multiply(*reference_.matrix, setup.precision, reference_.x, reference_.expected);
  }

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<Multiplying>(reference_, setup, module, buffers);
  }

 private:
  SpmvReference reference_;
};

WorkloadInfo spmv_info() {
  return {
      .name = "spmv",
      .summary = "a sparse matrix times a vector",
      .iteration = "product",
      .variants = {{"matched", "column-major ELL, one thread a row", {256, 1, 1}, true},
                   {"tuned", "sliced ELL or CSR, by the matrix's size and rows", {256, 1, 1}, true},
                   {"cusparse-csr", "cuSPARSE, with CSR", {1, 1, 1}, false, "cusparse"},
                   {"cusparse-sell", "cuSPARSE, with sliced ELL", {1, 1, 1}, false, "cusparse"},
                   baseline(host_api, "OpenMP, with CSR on the host")},
      .parameters = {
          matrix_parameter({"laplace3d:200", "powerlaw:2Mi"}, {"laplace3d:20", "powerlaw:4Ki"}),
          tile_parameter(),
          {"lanes",
           "threads that share a row; 0 gives a small matrix several, and a large one 1",
           0,
           64,
           {0},
           {0},
           "tuned"}}};
}

Plan spmv_plan(const Setup& setup) {
  Plan plan{program_of("spmv", setup)};
  const MatrixShape& shape = stats_of(setup).shape;
  plan_storage(plan, setup, format_of(setup));
  plan.program.kernels = product_kernels(setup, format_of(setup));
  plan.buffers["x"] = real_bytes(setup, static_cast<double>(shape.cols));
  plan.buffers["y"] = real_bytes(setup, static_cast<double>(shape.rows));
  // An element of x that no entry reads is not moved.
  plan.bytes +=
      real_bytes(setup, static_cast<double>(shape.rows + std::min(shape.cols, shape.entries)));
  plan.host_bytes += static_cast<double>(8 * (shape.cols + 4 * shape.rows));
  plan.launches = is_library(setup) ? 4 : plan.program.kernels.size();
  return plan;
}

}  // namespace
}  // namespace twinkern::sparse

std::shared_ptr<const twinkern::Workload> twinkern::spmv_workload() {
  return assemble<sparse::OneProduct>(sparse::spmv_info(), sparse::spmv_plan);
}
