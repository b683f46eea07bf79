#include "workloads/dense/gemm_kernels.hpp"

#include "workloads/reals.hpp"

namespace twinkern::gemm {
namespace {

constexpr std::uint64_t patch = 64;  // This must match PATCH in the SGEMM kernels.
constexpr std::uint64_t most_shared_bytes = std::uint64_t{48} << 10U;
constexpr std::uint64_t most_sums = 128;

std::uint64_t padded(std::uint64_t count, std::uint64_t each) {
  return blocks_over(count, each) * each;
}

Scalar as_int(std::uint64_t value) { return scalar(static_cast<std::int32_t>(value)); }

double panel_bytes(std::uint64_t lines, std::uint64_t width, const Gemm& product,
                   const Tiling& tiling) {
  return static_cast<double>(padded(lines, width)) *
         static_cast<double>(padded(product.k, tiling.depth) * sizeof(float));
}

}  // namespace

Tiling usual_tiling(std::int64_t m, std::int64_t n) {
  constexpr std::uint64_t multiprocessors = 132;
  // Each tiling is paired with its speed relative to the first, at size 2048 on an H100.
  const std::vector<std::pair<Tiling, double>> tilings{{{{16, 16, 1}, 8, 16}, 1},
                                                       {{{16, 16, 1}, 8, 8}, 0.91},
                                                       {{{16, 16, 1}, 4, 8}, 0.84},
                                                       {{{16, 16, 1}, 4, 4}, 0.71}};
  const auto cost = [&](const std::pair<Tiling, double>& each) {
    const auto& [tiling, speed] = each;
    const std::uint64_t tiles = blocks_over(m, tiling.tile_m()) * blocks_over(n, tiling.tile_n());
    return static_cast<double>(blocks_over(tiles, multiprocessors) * tiling.tile_m() *
                               tiling.tile_n()) /
           speed;
  };
  return std::ranges::min(tilings, {}, cost).first;
}

Program tuned_program(const Tiling& tiling, int architecture) {
  const std::uint64_t bytes =
      tiling.stages * tiling.depth * (tiling.tile_m() + tiling.tile_n()) * sizeof(float);
  if (bytes > most_shared_bytes) {
    throw Unsupported(fmt::format(
        "its slabs take {} of shared memory, and the most is {}; lower depth, stages or the block",
        format_bytes(static_cast<double>(bytes)), format_bytes(most_shared_bytes)));
  }
  if (tiling.rows * tiling.columns > most_sums)
    throw Unsupported(
        fmt::format("a thread has registers for {} sums; lower rows or columns", most_sums));
  Program program = embedded_program("sgemm");
  program.kernels = {"sgemm_pack", "sgemm_panels"};
  program.defines = {{"TK_TUNED", "1"},
                     {"TK_CARD", std::to_string(architecture)},
                     {"TK_BLOCK", std::to_string(tiling.block[0])},
                     {"TK_BLOCK_Y", std::to_string(tiling.block[1])},
                     {"TK_ROWS", std::to_string(tiling.rows)},
                     {"TK_COLUMNS", std::to_string(tiling.columns)},
                     {"TK_DEPTH", std::to_string(tiling.depth)},
                     {"TK_STAGES", std::to_string(tiling.stages)}};
  return program;
}

double a_panel_bytes(const Gemm& product, const Tiling& tiling) {
  return panel_bytes(product.m, tiling.tile_m(), product, tiling);
}

double b_panel_bytes(const Gemm& product, const Tiling& tiling) {
  return panel_bytes(product.n, tiling.tile_n(), product, tiling);
}

std::unique_ptr<Kernel> bind_tuned(Module& module, const Tiling& tiling, const Gemm& product,
                                   const Operand& a, const Operand& b, Buffer& c) {
  const std::uint64_t depth = padded(product.k, tiling.depth);
  const auto pack = [&](const Operand& operand, std::uint64_t lines, std::uint64_t width,
                        bool lines_are_contiguous) {
    return module.bind(
        {"sgemm_pack",
         {blocks_over(padded(lines, width), patch) * blocks_over(depth, patch), 1, 1},
         tiling.block,
         {&operand.matrix, &operand.panels, as_int(lines), scalar(product.k), as_int(depth),
          as_int(width), as_int(lines_are_contiguous ? 1 : 0)}});
  };
  std::vector<std::unique_ptr<Kernel>> kernels;
  if (product.k > 0) {
    kernels.push_back(pack(a, product.m, tiling.tile_m(), a.is_transposed));
    kernels.push_back(pack(b, product.n, tiling.tile_n(), !b.is_transposed));
  }
  kernels.push_back(module.bind(
      {"sgemm_panels",
       {blocks_over(product.m, tiling.tile_m()) * blocks_over(product.n, tiling.tile_n()), 1, 1},
       tiling.block,
       {&a.panels, &b.panels, &c, scalar(product.m), scalar(product.n),
        as_int(depth / tiling.depth), scalar(product.alpha), scalar(product.beta)}}));
  return in_sequence(std::move(kernels));
}

Binder tuned_binder(Module& module, const Tiling& tiling, const Gemm& product, bool a_is_transposed,
                    bool b_is_transposed) {
  return [=, &module](Buffer& a, Buffer& b, Buffer& c) {
    const auto allocate = [&](double bytes) -> std::shared_ptr<Buffer> {
      return module.device().allocate(static_cast<std::size_t>(bytes));
    };
    const auto a_panels = allocate(a_panel_bytes(product, tiling));
    const auto b_panels = allocate(b_panel_bytes(product, tiling));
    const std::shared_ptr<Kernel> kernel =
        bind_tuned(module, tiling, product, {a, *a_panels, a_is_transposed},
                   {b, *b_panels, b_is_transposed}, c);
    return std::make_unique<LibraryCall>([a_panels, b_panels, kernel] { kernel->enqueue(); });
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
