#include "emulator/instructions/matrix/fragment.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "emulator/run/fault.hpp"

namespace twinkern::emulator {
namespace {

constexpr std::array<MatrixElement, 13> matrix_elements{{{"f16", 16, Type::f16, 70},
                                                         {"bf16", 16, Type::bf16, 80},
                                                         {"tf32", 32, Type::tf32, 80},
                                                         {"f32", 32, Type::f32, 70},
                                                         {"f64", 64, Type::f64, 80},
                                                         {"e4m3", 8, Type::e4m3x2, 89},
                                                         {"e5m2", 8, Type::e5m2x2, 89},
                                                         {"s32", 32, Type::s32, 72},
                                                         {"s8", 8, Type::s32, 72},
                                                         {"u8", 8, Type::u32, 72},
                                                         {"s4", 4, Type::s32, 75},
                                                         {"u4", 4, Type::u32, 75},
                                                         {"b1", 1, Type::u32, 75}}};

MatrixPlace matrix_place(unsigned row, unsigned column) {
  return {static_cast<std::uint8_t>(row), static_cast<std::uint8_t>(column)};
}

/// Lays a matrix out in tiles of 8 rows, where four lanes share a row and have one run each. The
/// tiles go down a band of rows first, then across it, and then on to the next band.
Fragment tiled_fragment(Fragment fragment, unsigned band_rows) {
  const unsigned run = fragment.run;
  for (unsigned lane = 0; lane < warp_size; ++lane)
    fragment.of_lane[lane] = matrix_place(lane / 4, lane % 4 * run);
  for (unsigned band = 0; band < fragment.rows; band += band_rows) {
    for (unsigned column = 0; column < fragment.columns; column += 4 * run) {
      for (unsigned row = band; row < std::min(band + band_rows, fragment.rows); row += 8) {
        for (unsigned k = 0; k < run; ++k)
          fragment.of_element.push_back(matrix_place(row, column + k));
      }
    }
  }
  return fragment;
}

Fragment transposed_fragment(Fragment fragment) {
  std::swap(fragment.rows, fragment.columns);
  for (MatrixPlace& place : fragment.of_lane) place = place.transposed();
  for (MatrixPlace& place : fragment.of_element) place = place.transposed();
  fragment.runs_along_rows = !fragment.runs_along_rows;
  return fragment;
}

}  // namespace

MatrixElement element_named(std::string_view name) {
  return *std::ranges::find(matrix_elements, name, &MatrixElement::name);
}

MatrixElement take_element(Instruction& in) {
  const MatrixElement element = element_named(in.take_one(
      {"f16", "bf16", "tf32", "f32", "f64", "e4m3", "e5m2", "s32", "s8", "u8", "s4", "u4", "b1"}));
  in.require_architecture(element.first_architecture);
  return element;
}

MatrixShape take_shape(Instruction& in) {
  for (const auto& [m, n] : {std::pair{16U, 8U}, {8, 8}, {16, 16}, {8, 32}, {32, 8}}) {
    for (unsigned k = 4; k <= 256; k *= 2) {
      if (in.take(fmt::format("m{}n{}k{}", m, n, k))) return {m, n, k};
    }
  }
  in.refuse();
}

bool is_wmma_shape(MatrixShape shape, const MatrixElement& factor) {
  if (factor.name == "tf32") return shape == MatrixShape{16, 16, 8};
  if (factor.name == "f64") return shape == MatrixShape{8, 8, 4};
  if (factor.bits < 8) return shape == MatrixShape{8, 8, 128 / factor.bits};
  return factor.bits == (is_real(factor.like) ? 16 : 8) && shape.m * shape.n == 256 &&
         shape.k == 16;
}

void Fragment::append(Instruction& in, std::size_t operand, Role role, unsigned count) {
  if (operand >= in.operand_count() || !in.is_list(operand) || in.element_count(operand) != count)
    in.reject(fmt::format("needs a list of {} registers as operand {}", count, operand + 1));
  const bool is_plain_real = element.like == Type::f32 || element.like == Type::f64;
  const Type type = is_plain_real ? element.like : Type::b32;
  first_operand = in.op().operands.size();
  for (std::size_t k = 0; k < count; ++k) {
    if (role == Role::read) {
      in.source({operand, k}, type);
    } else {
      in.destination({operand, k}, type);
    }
  }
}

Fragment fragment_of(Matrix matrix, MatrixShape shape, const MatrixElement& element) {
  if (shape.n > shape.m) {
    // The card computes the transposed product, in which the factors change places.
    const std::array opposites{Matrix::b, Matrix::a, Matrix::accumulator};
    return transposed_fragment(fragment_of(opposites[static_cast<std::size_t>(matrix)],
                                           {shape.n, shape.m, shape.k}, element));
  }
  if (matrix == Matrix::accumulator)
    return tiled_fragment({.element = element, .rows = shape.m, .columns = shape.n, .run = 2}, 16);
  Fragment factor{.element = element,
                  .rows = matrix == Matrix::a ? shape.m : shape.n,
                  .columns = shape.k,
                  .run = std::max(32 / element.bits, 1U)};
  return matrix == Matrix::a ? tiled_fragment(std::move(factor), 16)
                             : transposed_fragment(tiled_fragment(std::move(factor), 8));
}

Fragment fragment_of_four_products(Matrix matrix, bool is_by_rows, const MatrixElement& element) {
  const unsigned rows = matrix == Matrix::b ? 4 : 8;
  Fragment fragment{.element = element, .rows = 4 * rows, .columns = matrix == Matrix::a ? 4U : 8U};
  const bool is_f32 = element.bits == 32;
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    const unsigned in_quad = lane % 4;
    const unsigned half = lane / 16 * 4;
    MatrixPlace place = is_by_rows ? matrix_place(in_quad, 0) : matrix_place(0, in_quad);
    if (is_f32) place = matrix_place(lane & 1U, lane & 2U);
    fragment.of_lane[lane] = place + matrix_place(lane / 4 % 4 * rows, 0) +
                             (matrix == Matrix::b ? matrix_place(0, half) : matrix_place(half, 0));
  }
  for (unsigned k = 0; k < fragment.rows * fragment.columns / warp_size; ++k) {
    const MatrixPlace place = is_by_rows ? matrix_place(0, k) : matrix_place(k, 0);
    fragment.of_element.push_back(is_f32 ? matrix_place(k & 2U, k & 5U) : place);
  }
  return fragment;
}

unsigned wmma_registers(Matrix matrix, const Fragment& fragment) {
  return matrix != Matrix::accumulator && fragment.element.name == "f16" ? 8 : fragment.registers();
}

void require_whole_warp(const Op& op, const Warp& warp, Mask lanes) {
  if (lanes == all_lanes) return;
  throw_fault(KernelFault::Kind::other, "A matrix instruction needs all 32 threads of its warp", op,
              warp, first_lane(lanes));
}

}  // namespace twinkern::emulator
