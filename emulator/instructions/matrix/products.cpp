#include <algorithm>
#include <cmath>

#include "emulator/instructions/families.hpp"
#include "emulator/instructions/matrix/fragment.hpp"
#include "emulator/instructions/matrix/tensor_core.hpp"
#include "emulator/instructions/real/host_reals.hpp"
#include "emulator/instructions/real_formats.hpp"

// `mma` and `wmma.mma` set D to A times B plus C. Each form does what an H100 does with it.
namespace twinkern::emulator {
namespace {

struct MatrixProduct {
  MatrixShape shape;
  Fragment d;
  Fragment a;
  Fragment b;
  Fragment c;
  bool is_wmma = false;
};

template <class Values, class Convert>
void read_matrix(const Op& op, const Warp& warp, const Fragment& fragment, Values& values,
                 const Convert& convert) {
  const std::size_t columns = fragment.columns;
  fragment.read(op, warp, [&](MatrixPlace place, std::uint64_t bits) {
    values[place.row * columns + place.column] = convert(bits);
  });
}

template <class Values, class Convert>
void write_matrix(const Op& op, const Warp& warp, const Fragment& fragment, const Values& values,
                  const Convert& convert) {
  const std::size_t columns = fragment.columns;
  fragment.write(op, warp, [&](MatrixPlace place) {
    return convert(values[place.row * columns + place.column]);
  });
}

const std::vector<float>& values_of_f16() {
  static const std::vector<float> table = [] {
    std::vector<float> values(std::size_t{1} << 16U);
    for (std::size_t bits = 0; bits < values.size(); ++bits)
      values[bits] = static_cast<float>(real_value(Type::f16, bits));
    return values;
  }();
  return table;
}

/// A float holds every value of every real type but f64.
void read_floats(const Op& op, const Warp& warp, const Fragment& fragment, RealMatrix& values) {
  const Type type = fragment.element.like;
  if (type == Type::f16) {
    const float* table = values_of_f16().data();
    read_matrix(op, warp, fragment, values, [table](std::uint64_t bits) { return table[bits]; });
  } else if (fragment.element.bits == 8) {
    read_matrix(op, warp, fragment, values,
                [type](std::uint64_t bits) { return static_cast<float>(real_value(type, bits)); });
  } else {
    const unsigned shift = 32 - fragment.element.bits;
    const std::uint32_t kept = type == Type::tf32 ? 0xffffe000 : UINT32_MAX;
    read_matrix(op, warp, fragment, values, [=](std::uint64_t bits) {
      return std::bit_cast<float>(static_cast<std::uint32_t>(bits << shift) & kept);
    });
  }
}

/// Emits an op that calls `add_product(a, b, sums)`, where the sums hold C and are to hold D.
template <class AddProduct>
void emit_float_product(Instruction& in, const MatrixProduct& product,
                        const AddProduct& add_product) {
  in.emit(
      [product, add_product](const Op& op, const Warp& warp, Mask lanes) {
        require_whole_warp(op, warp, lanes);
        RealMatrix a;
        RealMatrix b;
        RealMatrix sums;
        read_floats(op, warp, product.a, a);
        read_floats(op, warp, product.b, b);
        read_floats(op, warp, product.c, sums);
        add_product(a, b, sums);
        const Type type = product.d.element.like;
        write_matrix(op, warp, product.d, sums, [type](float sum) -> std::uint64_t {
          if (type == Type::f32 && !std::isnan(sum)) return std::bit_cast<std::uint32_t>(sum);
          return rounded_bits(type, sum, RoundingMode::nearest);
        });
      },
      Flow::whole_warp);
}

void emit_tensor_core_product(Instruction& in, const MatrixProduct& product) {
  const auto [m, n, k] = product.shape;
  const Type sum = product.c.element == product.d.element ? product.d.element.like : Type::f32;
  const std::uint32_t whole = all_lanes >> (32 - k);
  TensorCore core{m, n, k, product.a.element.like, sum, {whole}};
  if (product.is_wmma && core.factor == Type::tf32) core.blocks = {0x0f, 0xf0};
  if (product.a.element.bits != 8) {
    return emit_float_product(
        in, product, [core](auto& a, auto& b, auto& sums) { core.add_product(a, b, sums); });
  }
  // The card widens the low and then the high half of each register to f16, and adds C at the end.
  core.factor = Type::f16;
  core.blocks = {whole & 0x33333333U, whole & 0xccccccccU};
  emit_float_product(in, product, [core](auto& a, auto& b, auto& sums) {
    RealMatrix products{};
    core.add_product(a, b, products);
    for (std::size_t at = 0; at < core.m * core.n; ++at) sums[at] += products[at];
  });
}

/// Since Ampere, mma.m8n8k4 with f16 is ordinary f32 arithmetic, in which products are exact.
void emit_four_products(Instruction& in, const MatrixProduct& product) {
  const bool gives_f16 = product.d.element.like == Type::f16;
  emit_float_product(in, product, [gives_f16](auto& a, auto& b, auto& sums) {
    for (std::size_t row = 0; row < 32; ++row) {
      for (std::size_t column = 0; column < 8; ++column) {
        const auto term = [&](std::size_t k) {
          return a[4 * row + k] * b[8 * (row / 8 * 4 + k) + column];
        };
        float& sum = sums[8 * row + column];
        sum = gives_f16 ? sum + (term(0) + term(1)) + (term(2) + term(3))
                        : sum + (0.0F + term(0) + term(1) + term(2) + term(3));
      }
    }
  });
}

double fused_step(double a, double b, double sum) {
  const double result = std::fma(a, b, sum);
  return std::isnan(result) ? first_nan(b, sum, a) : result;
}

/// Emits an op that sets each sum to `step(a, b, sum)` for one k after another.
template <class Factor, class Sum, class Widen, class Step, class Narrow>
void emit_serial_product(Instruction& in, const MatrixProduct& product, Widen widen, Step step,
                         Narrow narrow) {
  in.emit(
      [=](const Op& op, const Warp& warp, Mask lanes) {
        require_whole_warp(op, warp, lanes);
        // The largest matrices are A of m16n8k256 and the accumulators of `wmma`.
        std::array<Factor, 4096> a;
        std::array<Factor, 4096> b;
        std::array<Sum, 256> sums;
        const auto read = [&](const Fragment& fragment, auto& values) {
          read_matrix(op, warp, fragment, values,
                      [&](std::uint64_t bits) { return widen(bits, fragment.element); });
        };
        read(product.a, a);
        read(product.b, b);
        read(product.c, sums);
        const auto [m, n, depth] = product.shape;
        for (std::size_t row = 0; row < m; ++row) {
          for (std::size_t k = 0; k < depth; ++k) {
            for (std::size_t column = 0; column < n; ++column) {
              Sum& sum = sums[row * n + column];
              sum = step(a[row * depth + k], b[k * n + column], sum);
            }
          }
        }
        write_matrix(op, warp, product.d, sums, narrow);
      },
      Flow::whole_warp);
}

void emit_double_product(Instruction& in, const MatrixProduct& product) {
  in.round_on_host(in.take_rounding().value_or(RoundingMode::nearest));
  emit_serial_product<double, double>(
      in, product,
      [](std::uint64_t bits, const MatrixElement&) { return std::bit_cast<double>(bits); },
      fused_step, [](double sum) { return std::bit_cast<std::uint64_t>(sum); });
}

void emit_integer_product(Instruction& in, const MatrixProduct& product) {
  const bool is_of_bits = product.a.element.bits == 1;
  if (is_of_bits) in.take_one({"popc"});
  const bool counts_differences = is_of_bits && in.take_one({"xor", "and"}) == "xor";
  if (is_of_bits && !counts_differences) in.require_architecture(80);
  const bool saturates = !is_of_bits && in.take("satfinite");
  emit_serial_product<int, std::int64_t>(
      in, product,
      [](std::uint64_t bits, const MatrixElement& element) {
        return static_cast<int>(sign_extended(bits, is_signed(element.like) ? element.bits : 64));
      },
      [counts_differences](int a, int b, std::int64_t sum) {
        return sum + (counts_differences ? a ^ b : a * b);
      },
      [saturates](std::int64_t sum) {
        return static_cast<std::uint32_t>(
            saturates ? std::clamp<std::int64_t>(sum, INT32_MIN, INT32_MAX) : sum);
      });
}

/// The types are those of D, A, B and C.
using ProductElements = std::array<MatrixElement, 4>;

bool are_matched_elements(const ProductElements& elements, bool may_mix_sums) {
  const auto& [d, a, b, c] = elements;
  const bool is_small = a.bits == 8 || a.bits == 4;
  if (is_small ? a.bits != b.bits || is_real(a.like) != is_real(b.like) : a != b) return false;
  if (a.name == "f32" || a.name == "s32" || (c != d && !may_mix_sums)) return false;
  const auto is_sum = [&a = a](const MatrixElement& sum) {
    if (!is_real(a.like)) return sum.name == "s32";
    if (a.name == "f64") return sum == a;
    return sum.name == "f32" || (sum.name == "f16" && (a.name == "f16" || a.bits == 8));
  };
  return is_sum(c) && is_sum(d);
}

/// Gives the first architecture on which `mma` has the shape, or nothing where none has it.
std::optional<int> mma_architecture(MatrixShape shape, const MatrixElement& factor) {
  if (shape.n != 8 || shape.m > 16) return std::nullopt;
  if (factor.name == "f64") {
    if (shape.k > (shape.m == 8 ? 4 : 16)) return std::nullopt;
    return shape.m == 8 ? 80 : 90;
  }
  const unsigned row_bits = shape.k * factor.bits;
  if (shape.m == 8)
    return !is_real(factor.like) && row_bits == 128 ? std::optional(75) : std::nullopt;
  if (row_bits != 128 && row_bits != 256) return std::nullopt;
  return factor.name == "f16" && shape.k == 8 ? 75 : 80;
}

ProductElements take_product_elements(Instruction& in, bool is_wmma) {
  const MatrixElement d = take_element(in);
  const MatrixElement a = take_element(in);
  // With factors of f16, `wmma` names only the types of D and C.
  if (is_wmma && (a.name == "f16" || a.name == "f32"))
    return {d, element_named("f16"), element_named("f16"), a};
  return {d, a, take_element(in), take_element(in)};
}

void append_fragments(Instruction& in, MatrixProduct& product) {
  const auto count = [&](Matrix matrix, const Fragment& fragment) {
    return product.is_wmma ? wmma_registers(matrix, fragment) : fragment.registers();
  };
  product.d.append(in, 0, Role::written, product.d.registers());
  product.a.append(in, 1, Role::read, count(Matrix::a, product.a));
  product.b.append(in, 2, Role::read, count(Matrix::b, product.b));
  product.c.append(in, 3, Role::read, product.c.registers());
}

}  // namespace

bool decode_matrix_product(Instruction& in) {
  const bool is_wmma = in.root() == "wmma" && in.take("mma");
  if (!is_wmma && in.root() != "mma") return false;
  if (in.has("sp") || in.has("sp::ordered_metadata")) in.refuse();
  in.take_one({"sync"});
  in.take("aligned");
  const MatrixShape shape = take_shape(in);
  const bool is_a_by_rows = in.take_one({"row", "col"}) == "row";
  const bool is_b_by_rows = in.take_one({"row", "col"}) == "row";
  const ProductElements elements = take_product_elements(in, is_wmma);
  const auto& [d, a, b, c] = elements;

  if (!is_wmma && a.name == "f16" && shape == MatrixShape{8, 8, 4}) {
    if (!are_matched_elements(elements, d.name == "f32")) in.refuse();
    MatrixProduct product{shape, fragment_of_four_products(Matrix::accumulator, true, d),
                          fragment_of_four_products(Matrix::a, is_a_by_rows, a),
                          fragment_of_four_products(Matrix::b, is_b_by_rows, b),
                          fragment_of_four_products(Matrix::accumulator, true, c)};
    append_fragments(in, product);
    emit_four_products(in, product);
    return true;
  }

  // A fragment of `wmma` is the same whichever way its matrix lay in memory.
  const bool is_known_layout = (is_a_by_rows && !is_b_by_rows) || (is_wmma && a.bits >= 8);
  if (!is_known_layout || !are_matched_elements(elements, is_wmma)) in.refuse();
  if (!is_wmma) {
    const std::optional<int> architecture = mma_architecture(shape, a);
    if (!architecture) in.refuse();
    in.require_architecture(*architecture);
  } else if (!is_wmma_shape(shape, a) || a != b) {
    in.refuse();
  }
  MatrixProduct product{shape,
                        fragment_of(Matrix::accumulator, shape, d),
                        fragment_of(Matrix::a, shape, a),
                        fragment_of(Matrix::b, shape, b),
                        fragment_of(Matrix::accumulator, shape, c),
                        is_wmma};
  append_fragments(in, product);
  if (!is_real(a.like)) {
    emit_integer_product(in, product);
  } else if (a.name == "f64") {
    emit_double_product(in, product);
  } else {
    emit_tensor_core_product(in, product);
  }
  return true;
}

}  // namespace twinkern::emulator
