#include "workloads/assembled.hpp"
#include "workloads/dense/gemm_kernels.hpp"
#include "workloads/dense/gemm_reference.hpp"
#include "workloads/dense/gemm_tensor.hpp"
#include "workloads/dense/workloads.hpp"
#include "workloads/reals.hpp"

namespace twinkern::gemm {
namespace {

bool is_thunking(const Setup& setup) { return setup.variant.ends_with("thunking"); }
bool has_plain_kernel(const Setup& setup) { return contains({"naive", "matched"}, setup.variant); }
const char* plain_kernel(const Setup& setup) {
  return setup.variant == "naive" ? "sgemm_naive" : "sgemm_tiles";
}

Tiling tiling_of(const Setup& setup) {
  if (!is_tuned(setup))
    return usual_tiling(product_of(setup), setup.context.compute_units, {setup.block});
  const auto get = [&](const char* name) -> std::uint64_t { return setup.numbers.at(name); };
  return {setup.block, get("rows"), get("columns"), get("slices"), get("depth"), get("stages")};
}

TunedProduct tuned_product(const Setup& setup) {
  return {product_of(setup), tiling_of(setup), setup.context.compute_units};
}

std::string pieces_name(const TunedProduct& product) {
  return fmt::format("pieces.{}", product.scratch_bytes());
}

std::unique_ptr<Kernel> bind_resident(const Setup& setup, Module& module, const Buffers& buffers) {
  const Gemm p = product_of(setup);
  Buffer& a = *buffers.at("a");
  Buffer& b = *buffers.at("b");
  Buffer& c = *buffers.at("c");
  if (is_tuned(setup)) {
    const TunedProduct tuned = tuned_product(setup);
    return tuned.bind(module, a, b, c, *buffers.at(pieces_name(tuned)));
  }
  if (setup.variant == "tensor") return bind_tensor(module, p, buffers);
  if (!has_plain_kernel(setup)) return module.algebra().gemm(p, a, b, c);
  return module.bind(
      {plain_kernel(setup),
       blocks_for({static_cast<std::uint64_t>(p.m), static_cast<std::uint64_t>(p.n), 1},
                  setup.block),
       setup.block,
       {&a, &b, &c, scalar(p.m), scalar(p.n), scalar(p.k), scalar(p.alpha), scalar(p.beta)}});
}

class Resident : public Instance {
 public:
  Resident(const Reference& reference, const Setup& setup, Module& module, const Buffers& buffers)
      : reference_(reference),
        buffers_(buffers),
        c_(*buffers.at("c")),
        kernel_(bind_resident(setup, module, buffers)) {}

  void reset() override {
    for (const auto& [name, buffer] : buffers_) buffer->poison();
    buffers_.at("a")->write(reference_.a);
    buffers_.at("b")->write(reference_.b);
    if (reference_.product.beta == 0) return;
    buffers_.at("start")->write(reference_.c);
    refresh();
  }
  void refresh() override { c_.copy_from(*buffers_.at("start")); }
  void iterate() override { kernel_->enqueue(); }

  std::optional<Verification> verify() override {
    iterate();
    return reference_.verify(c_.read<float>(reference_.c.size()));
  }

 private:
  const Reference& reference_;
  const Buffers& buffers_;
  Buffer& c_;
  std::unique_ptr<Kernel> kernel_;
};

class Thunking : public Instance {
 public:
  Thunking(const Reference& reference, const Setup& setup, Module& module, const Buffers& buffers)
      : reference_(reference), module_(module) {
    const Gemm product = reference.product;
    if (setup.variant != "thunking") {
      bind_ = [&module, product](Buffer& a, Buffer& b, Buffer& c) {
        return module.algebra().gemm(product, a, b, c);
      };
      return;
    }
    bind_ = tuned_binder(module, tuned_product(setup));
    // A thunking call binds its kernels only when it runs. This binding is never enqueued; it is
    // made so that the launch recorder sees the launches.
    Buffer& any = *buffers.at("c");
    tuned_product(setup).bind(module, any, any, any, any);
  }

  void reset() override { c_ = reference_.c; }
  void iterate() override {
    if (c_.empty()) reset();
    thunk(module_.device(), reference_.product, reference_.a.data(), reference_.b.data(), c_.data(),
          bind_);
  }

  std::optional<Verification> verify() override {
    iterate();
    return reference_.verify(c_);
  }

 private:
  const Reference& reference_;
  Module& module_;
  Binder bind_;
  std::vector<float> c_;
};

class Product : public Problem {
 public:
  explicit Product(const Setup& setup) : reference_(setup) {}

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    if (is_thunking(setup)) return std::make_unique<Thunking>(reference_, setup, module, buffers);
    return std::make_unique<Resident>(reference_, setup, module, buffers);
  }

 private:
  Reference reference_;
};

Program program_for(const Setup& setup) {
  if (is_tuned(setup) || setup.variant == "thunking")
    return tuned_product(setup).program(setup.context.architecture);
  if (setup.variant == "matched" && setup.block[0] != setup.block[1]) {
    const auto side = static_cast<std::uint64_t>(std::sqrt(setup.block[0] * setup.block[1]));
    throw Unsupported(fmt::format("matched takes a square block; the nearest is {0}x{0}", side));
  }
  Program program = program_of("sgemm", setup);
  if (has_plain_kernel(setup)) program.kernels = {plain_kernel(setup)};
  return program;
}

Plan plan_of(const Setup& setup) {
  if (setup.precision != Precision::f32)
    throw Unsupported("sgemm is f32 alone; use --precision f32");
  const Gemm product = product_of(setup);
  const double m = product.m;
  const double n = product.n;
  const double k = product.k;
  Plan plan{program_for(setup)};
  plan.buffers = {{"a", real_bytes(setup, m * k)},
                  {"b", real_bytes(setup, k * n)},
                  {"c", real_bytes(setup, m * n)}};
  plan.consumes_input = product.beta != 0;
  if (plan.consumes_input) plan.buffers["start"] = plan.buffers.at("c");
  plan.bytes = plan.buffer_bytes();
  plan.flops = 2 * m * n * k;
  // The host holds the inputs, copies of C, and the reference's sums of 16 bytes each.
  plan.host_bytes = plan.bytes + real_bytes(setup, 3 * m * n) + 24 * (m + n + k) +
                    (m * n * k <= 1 << 28 ? 16 * m * n : 0);
  plan.waits_on_host = is_thunking(setup);
  plan.launches = has_plain_kernel(setup) ? 1 : 4;
  if (is_tuned(setup)) {
    const TunedProduct tuned = tuned_product(setup);
    plan.buffers[pieces_name(tuned)] = static_cast<double>(tuned.scratch_bytes());
  }
  if (setup.variant == "tensor") plan_tensor(plan, setup, product);
  return plan;
}

bool settle(Setup& setup, bool /*on_gpu*/) {
  auto& numbers = setup.numbers;
  if (numbers.contains("m") && numbers.contains("n") && numbers.contains("k"))
    numbers.erase("size");
  const Gemm product = product_of(setup);
  if (!is_tuned(setup)) return true;
  const auto given = [&](const char* name) {
    return numbers.contains(name) ? std::optional<std::uint64_t>(numbers.at(name)) : std::nullopt;
  };
  Tiling start{setup.block};
  start.depth = numbers.at("depth");
  start.stages = numbers.at("stages");
  const Tiling usual = usual_tiling(product, setup.context.compute_units, start,
                                    {given("rows"), given("columns"), given("slices")});
  numbers.try_emplace("rows", usual.rows);
  numbers.try_emplace("columns", usual.columns);
  numbers.try_emplace("slices", usual.slices);
  return true;
}

Parameter tuning(std::string name, std::string summary, std::int64_t min, std::int64_t max,
                 const std::vector<std::int64_t>& usual) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .min = min,
          .max = max,
          .gpu_defaults = usual,
          .cpu_defaults = usual,
          .variant = "tuned",
          .is_power_of_two = true,
          .has_derived_default = usual.empty()};
}

}  // namespace
}  // namespace twinkern::gemm

std::shared_ptr<const twinkern::Workload> twinkern::sgemm_workload() {
  using namespace gemm;
  const Dim3 block = Tiling().block;
  const auto usual = [](std::uint64_t value) {
    return std::vector{static_cast<std::int64_t>(value)};
  };
  return assemble<Product>(
      {.name = "sgemm",
       .summary = "C = alpha A B + beta C in true f32, column-major",
       .iteration = "product",
       .precision = Precision::f32,
       .block_dimensions = 2,
       .variants = {{"naive", "one thread an element, from global memory", block},
                    {"matched", "square tiles in shared memory", block, true},
                    {"tuned", "register tiles, vector loads, double buffering", block, true},
                    {"tensor", "three bf16 parts a value, on tensor cores", tensor_block},
                    {"thunking", "tuned, on host arrays that each call copies", block},
                    baseline("cublas", "cuBLAS, with TF32 off"),
                    baseline("clblast", "CLBlast, on OpenCL's device"),
                    baseline("openblas", "OpenBLAS, on the host"),
                    {"cublas-thunking",
                     "cuBLAS, on host arrays that each call copies",
                     {1, 1, 1},
                     false,
                     "cublas",
                     true}},
       .parameters = {{"size",
                       "each of m, n and k that is not given",
                       1,
                       longest_side,
                       {1024, 4096, 8192},
                       {100, 256}},
                      {"m", "rows of A and C", 1, longest_side, {}, {}},
                      {"n", "columns of B and C", 1, longest_side, {}, {}},
                      {"k", "columns of A and rows of B", 1, longest_side, {}, {}},
                      choice("alpha", "the factor of A B", {}, {"1"}),
                      choice("beta", "the factor of C", {}, {"0"}),
                      {"spread",
                       "scales each input by a power of two from 2^-spread to 2^spread",
                       0,
                       30,
                       {},
                       {}},
                      tuning("rows", "of C for each thread (default: by the size)", 4, 16, {}),
                      tuning("columns", "of C for each thread (default: by the size)", 4, 16, {}),
                      tuning("slices", "of a block that share out k (default: by the size)", 1, 4,
                             {}),
                      tuning("depth", "steps along k between barriers", 4, 32,
                             usual(Tiling().depth)),
                      {"stages", "such slabs in shared memory", 2, 4, usual(Tiling().stages),
                       usual(Tiling().stages), "tuned"}},
       .summary_table = Summary{Rate::flops, "A product counts as 2 m n k operations."},
       .settle = settle},
      plan_of);
}
