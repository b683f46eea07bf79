#include "workloads/reals.hpp"
#include "workloads/sparse/cg_solver.hpp"

namespace twinkern::sparse {
namespace {

constexpr std::int64_t iterations_between_reads = 16;

class FusedSolver : public Solver {
 public:
  explicit FusedSolver(const Parts& parts) : system_(parts.system), scalars_(parts["scalars"]) {
    const Setup& setup = parts.setup;
    const std::uint64_t most = most_fused_blocks(setup);
    const std::uint64_t product_blocks = std::min(parts.storage.blocks(), most);
    const std::uint64_t blocks = std::min(blocks_over(system_.b.size(), setup.block[0]), most);
    const auto bind = [&](const char* name, std::uint64_t grid,
                          const std::vector<Argument>& arguments) {
      return parts.module.bind({name, {grid, 1, 1}, setup.block, arguments});
    };
    const Scalar n = scalar(system_.matrix->rows);
    Buffer* const d = &parts[parts.has_jacobi() ? "d" : "b"];
    Buffer* const x = &parts["x"];
    Buffer* const r = &parts["r"];
    Buffer* const p = &parts["p"];
    Buffer* const q = &parts["q"];
    Buffer* const pq_parts = &parts["pq." + std::to_string(most)];
    Buffer* const rz_parts = &parts["rz." + std::to_string(most)];
    std::vector<Argument> product = parts.storage.arguments();
    product.insert(product.end(), {p, q, pq_parts});
    start_ = bind("cg_start", blocks, {&parts["b"], d, x, r, p, rz_parts, &scalars_, n});
    product_ = bind("cg_product", product_blocks, product);
    join_ = parts.storage.bind_join(parts.module, *q);
    residual_ = bind("cg_residual", blocks,
                     {q, d, r, pq_parts, scalar(static_cast<std::int32_t>(product_blocks)),
                      rz_parts, &scalars_, n});
    direction_ =
        bind("cg_direction", blocks,
             {r, d, x, p, rz_parts, &scalars_, real_scalar(setup.precision, system_.limit), n});
  }

  std::int64_t solve(std::int64_t most_iterations) override {
    start_->enqueue();
    direction_->enqueue();
    return iterate_on_device(system_, scalars_, most_iterations, [&] {
      multiply();
      residual_->enqueue();
      direction_->enqueue();
    });
  }

  [[nodiscard]] std::vector<Operation> operations(std::uint64_t iterations) const override {
    return {{"SpMV, with p . q", iterations, [this] { multiply(); }},
            {"r, with r . z", iterations, [this] { residual_->enqueue(); }},
            {"x and p", iterations + 1, [this] { direction_->enqueue(); }},
            {"start", 1, [this] { start_->enqueue(); }}};
  }

 private:
  void multiply() const {
    product_->enqueue();
    if (join_) join_->enqueue();
  }

  const System& system_;
  Buffer& scalars_;
  std::unique_ptr<Kernel> start_;
  std::unique_ptr<Kernel> product_;
  std::unique_ptr<Kernel> join_;
  std::unique_ptr<Kernel> residual_;
  std::unique_ptr<Kernel> direction_;
};

}  // namespace

std::uint64_t most_fused_blocks(const Setup& setup) {
  return setup.context.compute_units * setup.numbers.at("blocks");
}

std::unique_ptr<Solver> fused_solver(const Parts& parts) {
  return std::make_unique<FusedSolver>(parts);
}

std::int64_t iterate_on_device(const System& system, Buffer& scalars, std::int64_t most_iterations,
                               const std::function<void()>& step) {
  for (std::int64_t done = 1;; ++done) {
    step();
    if (done < most_iterations && (system.tolerance == 0 || done % iterations_between_reads != 0))
      continue;
    const std::vector<double> values = read_reals(scalars, system.precision);
    if (system.tolerance == 0) return done;
    if (done == most_iterations || !(values[at::rz] > 0))
      return values[at::count] >= 0 ? static_cast<std::int64_t>(std::min<double>(
                                          values[at::count], static_cast<double>(done)))
                                    : 0;
  }
}

}  // namespace twinkern::sparse
