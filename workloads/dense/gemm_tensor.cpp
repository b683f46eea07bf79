#include "workloads/dense/gemm_tensor.hpp"

#include "workloads/reals.hpp"

namespace twinkern::gemm {
namespace {

// These must match TILE and SLAB in the kernels.
constexpr std::uint64_t tensor_tile = 128;
constexpr std::uint64_t slab_steps = 16;
constexpr double slab_bytes = tensor_tile * slab_steps * 3 * 2;

std::uint64_t split_slabs(std::int32_t lines, std::int32_t k) {
  return blocks_over(lines, tensor_tile) * blocks_over(k, slab_steps);
}

}  // namespace

void plan_tensor(Plan& plan, const Setup& setup, const Gemm& product) {
  if (setup.context.architecture < 80)
    throw Unsupported("tensor needs an NVIDIA GPU of compute capability 8.0 or later");
  if (setup.block != tensor_block)
    throw Unsupported("tensor takes only a block of " + format_dim(tensor_block));
  plan.program = embedded_program("sgemm_tensor");
  plan.program.kernels = {"sgemm_split", "sgemm_tensor"};
  plan.buffers["a.parts"] = slab_bytes * static_cast<double>(split_slabs(product.m, product.k));
  plan.buffers["b.parts"] = slab_bytes * static_cast<double>(split_slabs(product.n, product.k));
  plan.has_ceiling = false;  // The measured peak is that of the ordinary f32 units.
}

std::unique_ptr<Kernel> bind_tensor(Module& module, const Gemm& product, const Buffers& buffers) {
  const auto& [m, n, k, alpha, beta] = product;
  const auto buffer = [&](const std::string& name) { return buffers.at(name).get(); };
  const auto split = [&](const std::string& name, std::int32_t lines) {
    return module.bind({"sgemm_split",
                        {split_slabs(lines, product.k), 1, 1},
                        tensor_block,
                        {buffer(name), buffer(name + ".parts"), scalar(lines), scalar(product.k),
                         scalar(name == "b" ? 1 : 0)}});
  };
  std::vector<std::unique_ptr<Kernel>> kernels;
  kernels.push_back(split("a", m));
  kernels.push_back(split("b", n));
  kernels.push_back(module.bind({"sgemm_tensor",
                                 {blocks_over(m, tensor_tile) * blocks_over(n, tensor_tile), 1, 1},
                                 tensor_block,
                                 {buffer("a.parts"), buffer("b.parts"), buffer("c"), scalar(m),
                                  scalar(n), scalar(k), scalar(alpha), scalar(beta)}}));
  return in_sequence(std::move(kernels));
}

}  // namespace twinkern::gemm
