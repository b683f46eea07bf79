#include <fmt/core.h>

#include "workloads/assembled.hpp"
#include "workloads/matrix/parameter.hpp"
#include "workloads/reals.hpp"
#include "workloads/sparse/block_sums.hpp"
#include "workloads/sparse/cg_solver.hpp"
#include "workloads/sparse/workloads.hpp"

namespace twinkern::sparse {
namespace {

Format solver_format(const Setup& setup) {
  if (setup.variant == "matched") return Format::ell;
  const bool is_even = has_even_rows(stats_of(setup));
  if (is_tuned(setup)) return is_even ? Format::sliced : Format::tiled;
  return setup.variant == "cusparse" && is_even ? Format::sell : Format::csr;
}

double tolerance_of(const Setup& setup) {
  const std::string& text = setup.words.at("tolerance");
  char* end = nullptr;
  const double tolerance = std::strtod(text.c_str(), &end);
  if (*end != '\0' || !(tolerance >= 0 && tolerance < 1))
    throw InputError(fmt::format("--set: the tolerance '{}' is no number from 0 to below 1", text));
  return tolerance;
}

class Solving : public Instance {
 public:
  Solving(const System& system, const Verifier& verifier, const Setup& setup, Module& module,
          const Buffers& buffers)
      : system_(system),
        verifier_(verifier),
        buffers_(buffers),
        storage_(*system.matrix, setup, solver_format(setup), buffers) {
    const Parts parts{system, setup, storage_, module, buffers};
    if (is_tuned(setup)) {
      solver_ = fused_solver(parts);
    } else {
      solver_ = setup.variant == "cusparse" ? library_solver(parts) : plain_solver(parts);
    }
  }

  void reset() override {
    storage_.upload();
    fill_reals(*buffers_.at("b"), system_.precision, [&](std::size_t i) { return system_.b[i]; });
    if (!system_.scaling.empty())
      fill_reals(*buffers_.at("d"), system_.precision,
                 [&](std::size_t i) { return system_.scaling[i]; });
    for (const char* name : {"x", "r", "p", "q", "scalars"}) buffers_.at(name)->poison();
  }

  void iterate() override { iterations_ = solver_->solve(system_.iterations); }

  std::optional<Verification> verify() override {
    const auto read = [&](const char* name) {
      return read_reals(*buffers_.at(name), system_.precision);
    };
    solver_->solve(verifier_.early_iterations());
    const Vector early_x = read("x");
    iterate();
    return verifier_.verify(early_x, {read("x"), read("r"), iterations_}, true_residual_);
  }

  [[nodiscard]] Params observe(const DeviceInfo& /*device*/) const override {
    Params seen{{"format", storage_.title()},
                {"iterations_taken", iterations_},
                {"true_residual", fmt::format("{:.3e}", true_residual_)}};
    if (system_.tolerance > 0) seen["reached"] = true_residual_ <= system_.tolerance ? "yes" : "no";
    return seen;
  }

  std::vector<Operation> operations() override { return solver_->operations(iterations_); }

 private:
  const System& system_;
  const Verifier& verifier_;
  const Buffers& buffers_;
  Storage storage_;
  std::unique_ptr<Solver> solver_;
  std::int64_t iterations_ = 0;
  double true_residual_ = 0;
};

class OneSystem : public Problem {
 public:
  explicit OneSystem(const Setup& setup) : system_(make_system(setup)), verifier_(system_) {}

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<Solving>(system_, verifier_, setup, module, buffers);
  }

 private:
  System system_;
  Verifier verifier_;
};

Program joined_program(const Setup& setup, bool has_jacobi, bool has_own_rr) {
  Program program = program_of("cg", setup);
  for (auto& [language, source] : program.sources)
    source = join({embedded_program("dot").source(language),
                   embedded_program("spmv").source(language), source},
                  "\n");
  program.defines.insert({{"TK_IN_CG", "1"},
                          {"TK_LIBRARY", is_library(setup) ? "1" : "0"},
                          {"TK_JACOBI", has_jacobi ? "1" : "0"},
                          {"TK_OWN_RR", has_own_rr ? "1" : "0"}});
  return program;
}

void plan_solver(Plan& plan, const Setup& setup, bool has_jacobi) {
  Strings& kernels = plan.program.kernels;
  if (is_tuned(setup)) {
    kernels = {"cg_start", "cg_product", "cg_residual", "cg_direction"};
    if (product_kernels(setup, solver_format(setup)).size() > 1) kernels.emplace_back("spmv_join");
    const std::uint64_t most = most_fused_blocks(setup);
    plan.buffers["pq." + std::to_string(most)] = real_bytes(setup, static_cast<double>(most));
    plan.buffers["rz." + std::to_string(most)] = real_bytes(setup, 2 * static_cast<double>(most));
    return;
  }
  if (has_jacobi) plan.buffers["z"] = plan.buffers.at("b");
  if (setup.variant == "cusparse") kernels = {"cg_alpha", "cg_beta"};
  if (is_library(setup)) return;
  kernels = {"spmv_ell", "cg_axpy", "cg_xpay"};
  if (has_jacobi) kernels.emplace_back("cg_scale");
  plan.buffers["total"] = real_bytes(setup, 1);
  plan_block_sums(plan, setup, stats_of(setup).shape.rows);
}

WorkloadInfo cg_info() {
  return {.name = "cg",
          .summary = "conjugate gradients, on a symmetric positive definite matrix",
          .iteration = "solve",
          .variants = {{"matched",
                        "ELL, one operation a launch, and scalars by way of the host",
                        {256, 1, 1},
                        true},
                       {"tuned",
                        "three fused kernels an iteration, and scalars on the device",
                        {256, 1, 1},
                        true},
                       baseline("cusparse", "cuSPARSE and cuBLAS, with scalars on the device"),
                       baseline(host_api, "OpenMP, with CSR on the host")},
          .parameters = {
              matrix_parameter({"laplace2d:100", "laplace3d:200"}, {"laplace3d:10"}),
              {"iterations", "without a tolerance", 1, 1 << 24, {100}, {100}},
              {.name = "tolerance",
               .summary = "the residual, relative to b, at which to stop; 0 for none",
               .gpu_defaults = {},
               .cpu_defaults = {},
               .words = {"0"}},
              {"limit", "the most iterations with a tolerance", 1, 1 << 24, {10000}, {10000}},
              {"jacobi", "1 scales by the diagonal", 0, 1, {0}, {0}},
              tile_parameter(),
              {"blocks", "at most, for each multiprocessor", 1, 64, {8}, {8}, "tuned"}}};
}

Plan cg_plan(const Setup& setup) {
  const bool has_tolerance = tolerance_of(setup) > 0;
  const bool has_jacobi = setup.numbers.at("jacobi") != 0;
  const MatrixShape& shape = stats_of(setup).shape;
  if (shape.rows != shape.cols)
    throw Unsupported(
        fmt::format("the matrix is not square, which CG needs: it has {} rows and {} columns",
                    shape.rows, shape.cols));
  Plan plan{joined_program(setup, has_jacobi, has_jacobi && has_tolerance)};
  plan_storage(plan, setup, solver_format(setup));
  const auto rows = static_cast<double>(shape.rows);
  for (const char* name : {"b", "x", "r", "p", "q"}) plan.buffers[name] = real_bytes(setup, rows);
  if (has_jacobi) plan.buffers["d"] = real_bytes(setup, rows);
  plan.buffers["scalars"] = real_bytes(setup, at::end);
  plan_solver(plan, setup, has_jacobi);
  // At the least, x, r and p are each read and written. With a tolerance the count is not known
  // ahead.
  const auto iterations = static_cast<double>(has_tolerance ? 0 : setup.numbers.at("iterations"));
  plan.bytes = iterations * (plan.bytes + real_bytes(setup, (has_jacobi ? 7 : 6) * rows));
  plan.flops = iterations * (plan.flops + (has_jacobi ? 11 : 10) * rows);
  plan.host_bytes += 48 * 8 * rows;
  plan.waits_on_host = true;
  return plan;
}

}  // namespace
}  // namespace twinkern::sparse

std::shared_ptr<const twinkern::Workload> twinkern::cg_workload() {
  return assemble<sparse::OneSystem>(sparse::cg_info(), sparse::cg_plan);
}
