#include "workloads/dense/gemm_kernels.hpp"

#include "workloads/reals.hpp"

namespace twinkern::gemm {
namespace {

Scalar as_int(std::uint64_t value) { return scalar(static_cast<std::int32_t>(value)); }

Layout layout_of(std::int32_t lines, bool is_along_k) {
  if (is_along_k) return Layout::along_k;
  return lines % 4 == 0 ? Layout::across_in_fours : Layout::across;
}

Tiling checked(const Tiling& tiling) {
  if (const auto fault = tiling.fault()) throw Unsupported(*fault);
  return tiling;
}

}  // namespace

TunedProduct::TunedProduct(const Gemm& product, const Tiling& tiling, std::uint64_t units,
                           bool a_is_transposed, bool b_is_transposed)
    : product_(product),
      tiling_(checked(tiling)),
      division_(divide(product, tiling, units)),
      a_layout_(layout_of(product.m, a_is_transposed)),
      b_layout_(layout_of(product.n, !b_is_transposed)) {}

Program TunedProduct::program(int architecture) const {
  Program program = embedded_program("sgemm");
  program.kernels = {"sgemm_product", "sgemm_join"};
  program.defines = {{"TK_TUNED", "1"},
                     {"TK_CARD", std::to_string(architecture)},
                     {"TK_BLOCK", std::to_string(tiling_.block[0])},
                     {"TK_BLOCK_Y", std::to_string(tiling_.block[1])},
                     {"TK_ROWS", std::to_string(tiling_.rows)},
                     {"TK_COLUMNS", std::to_string(tiling_.columns)},
                     {"TK_SLICES", std::to_string(tiling_.slices)},
                     {"TK_DEPTH", std::to_string(tiling_.depth)},
                     {"TK_STAGES", std::to_string(tiling_.stages)},
                     {"TK_PADDING", std::to_string(tiling_.padding())},
                     {"TK_A_LAYOUT", std::to_string(static_cast<int>(a_layout_))},
                     {"TK_B_LAYOUT", std::to_string(static_cast<int>(b_layout_))}};
  program.opencl_registers = most_registers(tiling_.block);
  return program;
}

// A kernel's argument cannot be an empty buffer.
std::size_t TunedProduct::scratch_bytes() const {
  return sizeof(float) *
         std::max<std::size_t>(
             division_.rest * division_.pieces * tiling_.tile_m() * tiling_.tile_n(), 4);
}

std::unique_ptr<Kernel> TunedProduct::bind(Module& module, Buffer& a, Buffer& b, Buffer& c,
                                           Buffer& scratch) const {
  const Gemm& p = product_;
  const auto& [whole, rest, pieces] = division_;
  std::vector<std::unique_ptr<Kernel>> kernels;
  const auto multiply = [&](std::uint64_t first_tile, std::uint64_t tiles, std::uint64_t each) {
    kernels.push_back(
        module.bind({"sgemm_product",
                     {tiles * each, 1, 1},
                     tiling_.block,
                     {&a, &b, &c, &scratch, scalar(p.m), scalar(p.n), scalar(p.k),
                      as_int(first_tile), as_int(each), scalar(p.alpha), scalar(p.beta)}}));
  };
  // In one launch, a multiprocessor could get two whole tiles while another gets two pieces.
  if (whole > 0) multiply(0, whole, 1);
  if (rest > 0) {
    multiply(whole, rest, pieces);
    const std::uint64_t fours = tiling_.tile_m() * tiling_.tile_n() / 4;
    kernels.push_back(
        module.bind({"sgemm_join",
                     {blocks_over(fours, tiling_.block[0] * tiling_.block[1]), rest, 1},
                     tiling_.block,
                     {&scratch, &c, scalar(p.m), scalar(p.n), as_int(whole), as_int(pieces),
                      scalar(p.alpha), scalar(p.beta)}}));
  }
  return in_sequence(std::move(kernels));
}

Binder tuned_binder(Module& module, const TunedProduct& product) {
  return [product, &module](Buffer& a, Buffer& b, Buffer& c) {
    const std::shared_ptr<Buffer> scratch = module.device().allocate(product.scratch_bytes());
    const std::shared_ptr<Kernel> kernel = product.bind(module, a, b, c, *scratch);
    return std::make_unique<LibraryCall>([scratch, kernel] { kernel->enqueue(); });
  };
}

void thunk(Device& device, const Gemm& product, const float* a, const float* b, float* c,
           const Binder& bind) {
  const std::size_t m = product.m;
  const std::size_t n = product.n;
  const std::size_t k = product.k;
  const auto on_device = [&](const float* values, std::size_t count, bool is_read) {
    std::unique_ptr<Buffer> buffer = device.allocate(count * sizeof(float));
    if (is_read) buffer->write_from(std::as_bytes(std::span(values, count)));
    return buffer;
  };
  const auto device_a = on_device(a, m * k, true);
  const auto device_b = on_device(b, k * n, true);
  const auto device_c = on_device(c, m * n, product.beta != 0);
  const std::unique_ptr<Kernel> kernel = bind(*device_a, *device_b, *device_c);
  kernel->enqueue();
  device_c->read_into(std::as_writable_bytes(std::span(c, m * n)));
}

}  // namespace twinkern::gemm
