// The CG solvers in this file launch each vector operation separately.
#include "workloads/reals.hpp"
#include "workloads/sparse/block_sums.hpp"
#include "workloads/sparse/cg_solver.hpp"

namespace twinkern::sparse {
namespace {

class StepSolver : public Solver {
 public:
  [[nodiscard]] std::vector<Operation> operations(std::uint64_t iterations) const override {
    std::vector<Operation> all;
    const auto add = [&](const char* name, std::uint64_t calls,
                         const std::unique_ptr<Kernel>& kernel) {
      if (kernel) all.push_back({name, calls, [&kernel] { kernel->enqueue(); }});
    };
    add("SpMV", iterations, product_);
    add("dot", 2 * iterations + 1 + (dot_rr_ ? iterations + 1 : 0), dot_pq_);
    add("axpy", 2 * iterations, add_x_);
    add("xpay", iterations + 1, update_direction_);
    add("Jacobi", iterations + 1, scale_);
    add("scalars", 2 * iterations + 1, alpha_);
    return all;
  }

 protected:
  /// `is_ours` selects the matched kernels, whose dot products go to the buffer "total".
  StepSolver(const Parts& parts, bool is_ours)
      : system_(parts.system),
        b_(parts["b"]),
        x_(parts["x"]),
        r_(parts["r"]),
        p_(parts["p"]),
        scalars_(parts["scalars"]) {
    Buffer& q = parts["q"];
    Buffer& z = parts.has_jacobi() ? parts["z"] : r_;
    const Setup& setup = parts.setup;
    const Vectors vectors{setup.precision, system_.matrix->rows};
    const auto dot = [&](Buffer& a, Buffer& b, std::size_t place) {
      return is_ours ? bind_block_sums(setup, vectors.size, parts.module, parts.buffers, a, b,
                                       parts["total"])
                     : parts.module.algebra().dot(vectors, a, b, {&scalars_, place});
    };
    const auto ours = [&](const char* name, const Argument& first, Buffer& in, Buffer& out) {
      return parts.module.bind({name,
                                {blocks_over(vectors.size, setup.block[0]), 1, 1},
                                setup.block,
                                {first, &in, &out, scalar(system_.matrix->rows)}});
    };
    product_ = parts.storage.bind(parts.module, p_, q);
    dot_pq_ = dot(p_, q, at::pq);
    dot_rz_ = dot(r_, z, at::rz_new);
    if (parts.has_own_rr()) dot_rr_ = dot(r_, r_, at::rr);
    if (is_ours) {
      const Scalar zero = real_scalar(setup.precision, 0);
      add_x_ = ours("cg_axpy", zero, p_, x_);
      add_r_ = ours("cg_axpy", zero, q, r_);
      update_direction_ = ours("cg_xpay", zero, z, p_);
      if (parts.has_jacobi()) scale_ = ours("cg_scale", &parts["d"], r_, z);
      return;
    }
    Algebra& algebra = parts.module.algebra();
    add_x_ = algebra.axpy(vectors, {&scalars_, at::alpha}, p_, x_);
    add_r_ = algebra.axpy(vectors, {&scalars_, at::minus_alpha}, q, r_);
    update_direction_ = algebra.xpay(vectors, z, {&scalars_, at::beta}, p_);
    if (parts.has_jacobi()) scale_ = algebra.multiply(vectors, parts["d"], r_, z);
  }

  void start() {
    x_.fill(0);
    p_.fill(0);
    r_.copy_from(b_);
  }

  const System& system_;
  Buffer& b_;
  Buffer& x_;
  Buffer& r_;
  Buffer& p_;
  Buffer& scalars_;
  std::unique_ptr<Kernel> product_;
  std::unique_ptr<Kernel> dot_pq_;
  std::unique_ptr<Kernel> dot_rz_;
  std::unique_ptr<Kernel> dot_rr_;
  std::unique_ptr<Kernel> add_x_;
  std::unique_ptr<Kernel> add_r_;
  std::unique_ptr<Kernel> update_direction_;
  std::unique_ptr<Kernel> scale_;
  std::unique_ptr<Kernel> alpha_;
};

class PlainSolver : public StepSolver {
 public:
  explicit PlainSolver(const Parts& parts)
      : StepSolver(parts, !is_library(parts.setup)),
        total_(is_library(parts.setup) ? nullptr : &parts["total"]) {}

  std::int64_t solve(std::int64_t most_iterations) override {
    start();
    double rz = 0;
    for (std::int64_t done = 0;; ++done) {
      if (scale_) scale_->enqueue();
      const double rz_new = read(*dot_rz_, at::rz_new);
      const double rr = dot_rr_ ? read(*dot_rr_, at::rr) : rz_new;
      if (done == most_iterations || rr <= system_.limit) return done;
      launch(*update_direction_, at::beta, ratio(rz_new, rz));
      rz = rz_new;
      product_->enqueue();
      const double alpha = ratio(rz, read(*dot_pq_, at::pq));
      launch(*add_x_, at::alpha, alpha);
      launch(*add_r_, at::minus_alpha, -alpha);
    }
  }

  [[nodiscard]] std::vector<Operation> operations(std::uint64_t iterations) const override {
    std::vector<Operation> all = StepSolver::operations(iterations);
    std::ranges::find(all, "xpay", &Operation::name)->calls = iterations;
    return all;
  }

 private:
  static double ratio(double a, double b) { return b > 0 ? a / b : 0; }

  /// Runs a dot product, and blocks the host until its value has been read.
  double read(Kernel& dot, std::size_t place) {
    dot.enqueue();
    return total_ != nullptr ? read_reals(*total_, system_.precision)[0]
                             : read_reals(scalars_, system_.precision)[place];
  }

  void launch(Kernel& kernel, std::size_t place, double factor) {
    const Scalar value = real_scalar(system_.precision, factor);
    if (total_ != nullptr) {
      kernel.set_first(value);
    } else {
      scalars_.write(value, place * value.size());
    }
    kernel.enqueue();
  }

  Buffer* total_;
};

class LibrarySolver : public StepSolver {
 public:
  explicit LibrarySolver(const Parts& parts)
      : StepSolver(parts, false),
        beta_(parts.module.bind(
            {.kernel = "cg_beta",
             .arguments = {&scalars_, real_scalar(system_.precision, system_.limit)}})) {
    alpha_ = parts.module.bind({.kernel = "cg_alpha", .arguments = {&scalars_}});
  }

  std::int64_t solve(std::int64_t most_iterations) override {
    start();
    scalars_.fill(0);
    update_direction();
    return iterate_on_device(system_, scalars_, most_iterations, [&] {
      for (Kernel* kernel :
           {product_.get(), dot_pq_.get(), alpha_.get(), add_x_.get(), add_r_.get()})
        kernel->enqueue();
      update_direction();
    });
  }

 private:
  void update_direction() {
    for (Kernel* kernel :
         {scale_.get(), dot_rz_.get(), dot_rr_.get(), beta_.get(), update_direction_.get()}) {
      if (kernel != nullptr) kernel->enqueue();
    }
  }

  std::unique_ptr<Kernel> beta_;
};

}  // namespace

std::unique_ptr<Solver> plain_solver(const Parts& parts) {
  return std::make_unique<PlainSolver>(parts);
}
std::unique_ptr<Solver> library_solver(const Parts& parts) {
  return std::make_unique<LibrarySolver>(parts);
}

}  // namespace twinkern::sparse
