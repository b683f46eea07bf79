#include <algorithm>
#include <cstring>

#include "emulator/instructions/families.hpp"
#include "emulator/instructions/matrix/fragment.hpp"
#include "emulator/run/locate.hpp"

// These instructions move matrices between memory and the registers of a warp.
namespace twinkern::emulator {
namespace {

constexpr unsigned tile_row_bytes = 16;

/// A Tile is 8 by 8 elements of 16 bits. Read as one word for each lane, it is also a register.
using Tile = std::array<std::uint16_t, 64>;

Tile transposed_tile(const Tile& tile) {
  Tile result;
  for (unsigned k = 0; k < tile.size(); ++k) result[k] = tile[k % 8 * 8 + k / 8];
  return result;
}

Tile tile_in_register(const Warp& warp, const Operand& operand) {
  Tile tile;
  std::memcpy(tile.data(), warp.storage<std::uint32_t>(operand), sizeof tile);
  return tile;
}

void set_register_to_tile(const Warp& warp, const Operand& operand, const Tile& tile) {
  std::memcpy(warp.storage<std::uint32_t>(operand), tile.data(), sizeof tile);
}

void decode_tile_transposition(Instruction& in) {
  in.require_architecture(75);
  for (const char* modifier : {"sync", "aligned", "m8n8", "trans", "b16"}) in.take_one({modifier});
  in.operands(Type::b32, {Type::b32});
  in.emit(
      [](const Op& op, const Warp& warp, Mask lanes) {
        require_whole_warp(op, warp, lanes);
        set_register_to_tile(warp, op[0], transposed_tile(tile_in_register(warp, op[1])));
      },
      Flow::whole_warp);
}

/// Lanes 8k to 8k + 7 give the addresses of the rows of tile k, which is the op's operand k.
struct TileMove {
  Access access;
  unsigned tiles = 0;
  bool is_transposed = false;

  void operator()(const Op& op, const Warp& warp, Mask lanes) const {
    require_whole_warp(op, warp, lanes);
    Pointers rows;
    locate(op, warp, access, all_lanes >> (warp_size - 8 * tiles), rows);
    for (std::size_t k = 0; k < tiles; ++k) {
      if (access.kind == AccessKind::read) {
        Tile tile;
        for (std::size_t row = 0; row < 8; ++row)
          std::memcpy(&tile[8 * row], rows[8 * k + row], tile_row_bytes);
        set_register_to_tile(warp, op[k], is_transposed ? transposed_tile(tile) : tile);
      } else {
        Tile tile = tile_in_register(warp, op[k]);
        if (is_transposed) tile = transposed_tile(tile);
        for (std::size_t row = 0; row < 8; ++row)
          std::memcpy(rows[8 * k + row], &tile[8 * row], tile_row_bytes);
      }
    }
  }
};

void decode_tile_move(Instruction& in, bool is_load) {
  in.require_architecture(is_load ? 75 : 90);
  for (const char* modifier : {"sync", "aligned", "m8n8", "b16"}) in.take_one({modifier});
  const unsigned tiles = in.take_one({"x1", "x2", "x4"})[1] - '0';
  const Space space = in.take_space();
  if (space != Space::shared && space != Space::generic) in.reject("reaches only shared memory");
  for (std::size_t k = 0; k < tiles; ++k) {
    if (is_load) {
      in.destination({0, k}, Type::b32);
    } else {
      in.source({1, k}, Type::b32);
    }
  }
  const Access access{in.address(is_load ? 1 : 0, space),
                      is_load ? AccessKind::read : AccessKind::write, tile_row_bytes};
  in.emit(TileMove{access, tiles, in.take("trans")}, Flow::whole_warp);
}

/// A WarpAccess is one access of each of some lanes, which begins at this place of a matrix.
struct WarpAccess {
  Mask lanes = all_lanes;
  PerLane<MatrixPlace> places{};
};

/// `wmma` moves a fragment by way of a dense image of its matrix. It makes the accesses that an
/// H100 makes, so that the same addresses are misaligned and the same banks conflict.
struct FragmentMove {
  using Image = std::array<std::byte, 1024>;

  Fragment fragment;
  bool is_by_rows = true;
  Access access{};
  std::vector<WarpAccess> warp_accesses{};
  std::uint32_t stride_operand = 0;
  unsigned registers = 0;

  [[nodiscard]] unsigned leading_elements() const {
    return is_by_rows ? fragment.columns : fragment.rows;
  }

  [[nodiscard]] std::uint64_t bit_offset(MatrixPlace place, std::uint64_t stride) const {
    if (!is_by_rows) place = place.transposed();
    return (place.row * stride + place.column) * fragment.element.bits;
  }

  void copy(const Op& op, const Warp& warp, Image& image) const {
    Addresses bases;
    generic_addresses(op, warp, access.address, bases);
    const auto* strides = warp.storage<std::uint32_t>(op[stride_operand]);
    for (const auto& [lanes, places] : warp_accesses) {
      Addresses addresses;
      for (unsigned lane = 0; lane < warp_size; ++lane)
        addresses[lane] = bases[lane] + bit_offset(places[lane], strides[lane]) / 8;
      Pointers pointers;
      locate(op, warp, access, lanes, addresses, pointers);
      for (Mask left = lanes; left != 0; left &= left - 1) {
        std::byte* memory = pointers[first_lane(left)];
        std::byte* dense = &image[bit_offset(places[first_lane(left)], leading_elements()) / 8];
        const bool is_load = access.kind == AccessKind::read;
        std::memcpy(is_load ? dense : memory, is_load ? memory : dense, access.bytes);
      }
    }
  }

  void operator()(const Op& op, const Warp& warp, Mask lanes) const {
    require_whole_warp(op, warp, lanes);
    Image image;
    const unsigned bits = fragment.element.bits;
    if (access.kind == AccessKind::write) {
      fragment.read(op, warp, [&](MatrixPlace place, std::uint64_t value) {
        std::memcpy(&image[bit_offset(place, leading_elements()) / 8], &value, bits / 8);
      });
      return copy(op, warp, image);
    }
    copy(op, warp, image);
    fragment.write(op, warp, [&](MatrixPlace place) {
      const std::uint64_t offset = bit_offset(place, leading_elements());
      std::uint64_t value = 0;
      std::memcpy(&value, &image[offset / 8], (bits + 7) / 8);
      return low_bits(value >> (offset % 8), bits);
    });
    for (unsigned k = fragment.registers(); k < registers; ++k)
      set_register_to_tile(warp, op[k], tile_in_register(warp, op[k - fragment.registers()]));
  }
};

/// Plans accesses like those of ldmatrix, for up to four registers at once.
void plan_row_accesses(FragmentMove& move) {
  const Fragment& fragment = move.fragment;
  move.access.bytes = tile_row_bytes;
  for (std::size_t tile = 0; tile < fragment.registers(); ++tile) {
    if (tile % 4 == 0) move.warp_accesses.push_back({0});
    for (std::uint8_t row = 0; row < 8; ++row) {
      const unsigned lane = tile % 4 * 8 + row;
      move.warp_accesses.back().lanes |= lane_bit(lane);
      move.warp_accesses.back().places[lane] =
          fragment.of_element[tile * fragment.run] +
          (move.is_by_rows ? MatrixPlace{row, 0} : MatrixPlace{0, row});
    }
  }
}

void plan_fragment_accesses(FragmentMove& move, Matrix matrix) {
  const Fragment& fragment = move.fragment;
  const unsigned bits = fragment.element.bits;
  const bool are_runs_dense = fragment.runs_along_rows == move.is_by_rows;
  // The card transposes a tile of 16-bit elements in its registers.
  const bool moves_runs = are_runs_dense || bits == 16;
  if (move.access.address.space == Space::shared && matrix != Matrix::accumulator && bits <= 16 &&
      moves_runs)
    return plan_row_accesses(move);
  const unsigned elements = moves_runs ? fragment.run : 1;
  move.access.bytes = elements * bits / 8;
  for (std::size_t k = 0; k < fragment.of_element.size(); k += elements) {
    WarpAccess& added = move.warp_accesses.emplace_back();
    std::ranges::transform(fragment.of_lane, added.places.begin(), [&](MatrixPlace place) {
      return fragment.of_element[k] + (moves_runs && !are_runs_dense ? place.transposed() : place);
    });
  }
}

bool is_wmma_accumulator(MatrixShape shape, const MatrixElement& element) {
  const auto sums = [&](const char* sum, const char* factor) {
    return element.name == sum && is_wmma_shape(shape, element_named(factor));
  };
  return sums("f16", "f16") || sums("f32", "f16") || sums("f32", "tf32") || sums("f64", "f64") ||
         sums("s32", "s8") || sums("s32", "s4") || sums("s32", "b1");
}

void decode_fragment_move(Instruction& in, bool is_load) {
  const std::string_view letter = is_load ? in.take_one({"a", "b", "c"}) : in.take_one({"d"});
  const auto matrix = static_cast<Matrix>(std::min(letter[0] - 'a', 2));
  in.take_one({"sync"});
  in.take("aligned");
  const bool is_by_rows = in.take_one({"row", "col"}) == "row";
  const MatrixShape shape = take_shape(in);
  const Space space = in.take_space();
  const MatrixElement element = take_element(in);
  const bool is_known = matrix == Matrix::accumulator ? is_wmma_accumulator(shape, element)
                                                      : is_wmma_shape(shape, element);
  if (!is_known || space > Space::shared ||
      (element.bits < 8 && is_by_rows != (matrix == Matrix::a)))
    in.refuse();

  FragmentMove move{fragment_of(matrix, shape, element), is_by_rows};
  move.registers = wmma_registers(matrix, move.fragment);
  move.fragment.append(in, is_load ? 0 : 1, is_load ? Role::written : Role::read, move.registers);
  move.access = {in.address(is_load ? 1 : 0, space),
                 is_load ? AccessKind::read : AccessKind::write};
  move.stride_operand = in.operand_count() > 2 ? in.source(2, Type::u32)
                                               : in.constant(move.leading_elements(), Type::u32);
  plan_fragment_accesses(move, matrix);
  in.emit(std::move(move), Flow::whole_warp);
}

}  // namespace

bool decode_matrix_move(Instruction& in) {
  const std::string_view root = in.root();
  if (root == "movmatrix") {
    decode_tile_transposition(in);
  } else if (root == "ldmatrix" || root == "stmatrix") {
    decode_tile_move(in, root == "ldmatrix");
  } else if (root == "wmma" && !in.has("mma")) {
    decode_fragment_move(in, in.take_one({"load", "store"}) == "load");
  } else {
    return false;
  }
  return true;
}

}  // namespace twinkern::emulator
