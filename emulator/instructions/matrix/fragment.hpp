#pragma once

#include <algorithm>

#include "emulator/decode/instruction.hpp"
#include "emulator/run/warp.hpp"

// A matrix is spread over the registers of a warp, and each lane's part is its fragment. The PTX
// manual gives the layouts of `mma`. Those of `wmma` are an H100's, which the manual leaves open.
namespace twinkern::emulator {

/// Matrices have types that no other instruction has, so not every element has a `Type` of its own.
struct MatrixElement {
  std::string_view name;
  unsigned bits = 0;
  Type like = Type::b32;  ///< This is a real element's format, and has an integer's signedness.
  int first_architecture = 0;

  bool operator==(const MatrixElement&) const = default;
};

/// Takes the first remaining type of a matrix's elements.
MatrixElement take_element(Instruction& in);
MatrixElement element_named(std::string_view name);

/// The product of an m by k matrix and a k by n matrix is added to an m by n one.
struct MatrixShape {
  unsigned m = 0;
  unsigned n = 0;
  unsigned k = 0;

  bool operator==(const MatrixShape&) const = default;
};

MatrixShape take_shape(Instruction& in);
/// Says whether `wmma` multiplies matrices of this shape and type.
bool is_wmma_shape(MatrixShape shape, const MatrixElement& factor);

enum class Matrix : std::uint8_t { a, b, accumulator };

struct MatrixPlace {
  std::uint8_t row = 0;
  std::uint8_t column = 0;

  [[nodiscard]] MatrixPlace transposed() const { return {column, row}; }
  MatrixPlace operator+(MatrixPlace other) const {
    return {static_cast<std::uint8_t>(row + other.row),
            static_cast<std::uint8_t>(column + other.column)};
  }
};

/// Element k of a lane's fragment lies at `of_lane[lane] + of_element[k]` in the matrix.
struct Fragment {
  MatrixElement element;
  unsigned rows = 0;
  unsigned columns = 0;
  PerLane<MatrixPlace> of_lane{};
  std::vector<MatrixPlace> of_element{};
  /// A lane's elements come in runs of so many neighbours, which lie along a row or down a column.
  unsigned run = 1;
  bool runs_along_rows = true;
  std::uint32_t first_operand = 0;

  [[nodiscard]] unsigned register_bits() const { return std::max(element.bits, 32U); }
  [[nodiscard]] unsigned registers() const {
    return of_element.size() * element.bits / register_bits();
  }

  /// Appends the registers of a list to the op.
  void append(Instruction& in, std::size_t operand, Role role, unsigned count);

  /// Calls `take(place, bits)` with every element of every lane.
  template <class Take>
  void read(const Op& op, const Warp& warp, const Take& take) const {
    const unsigned bits = element.bits;
    for (unsigned k = 0; k < of_element.size(); ++k) {
      const Operand operand = op[first_operand + k * bits / register_bits()];
      const unsigned shift = k * bits % register_bits();
      const MatrixPlace origin = of_element[k];
      const auto read_lanes = [&](const auto* words) {
        for (unsigned lane = 0; lane < warp_size; ++lane)
          take(origin + of_lane[lane], low_bits(words[lane] >> shift, bits));
      };
      if (operand.is_wide) {
        read_lanes(warp.storage<std::uint64_t>(operand));
      } else {
        read_lanes(warp.storage<std::uint32_t>(operand));
      }
    }
  }

  /// Sets every element of every lane to `give(place)`, which has no bits beyond the element's.
  template <class Give>
  void write(const Op& op, const Warp& warp, const Give& give) const {
    const unsigned packed = register_bits() / element.bits;
    for (unsigned first = 0; first < of_element.size(); first += packed) {
      const Operand operand = op[first_operand + first / packed];
      for (unsigned lane = 0; lane < warp_size; ++lane) {
        std::uint64_t word = 0;
        for (unsigned k = 0; k < packed; ++k)
          word |= std::uint64_t{give(of_element[first + k] + of_lane[lane])} << (k * element.bits);
        warp.set(operand, lane, word);
      }
    }
  }
};

Fragment fragment_of(Matrix matrix, MatrixShape shape, const MatrixElement& element);

/// With f16, mma.m8n8k4 computes four products. The fragment has their matrices below each other.
Fragment fragment_of_four_products(Matrix matrix, bool is_by_rows, const MatrixElement& element);

/// `wmma` has eight registers for a factor of f16, as Volta needed. Later cards fill them with
/// copies of the fragment, and read only the first.
unsigned wmma_registers(Matrix matrix, const Fragment& fragment);

/// Throws KernelFault where some of the warp's lanes are missing.
void require_whole_warp(const Op& op, const Warp& warp, Mask lanes);

}  // namespace twinkern::emulator
