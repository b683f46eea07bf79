#include <algorithm>
#include <array>

#include "tests/emulator/oracle/form.hpp"
#include "tests/emulator/oracle/register_list.hpp"

// A warp fills a tile of memory with hashed words, and moves a matrix out of it or into it. %i0 is
// the seed, %i1 is a row or a stride, and the later inputs are the registers that are stored.
namespace twinkern::oracle {
namespace {

constexpr unsigned tile_bytes_of_lane = 128;

/// Leaves the tile's address in %tile, and the generic address of the lane's part in %own.
std::string filled_tile(const std::string& space) {
  const bool is_shared = space.starts_with(".shared") || space == "/shared";
  std::string text = ".reg .b64 %tile, %own, %at; .reg .b32 %k, %w, %t; .reg .pred %more;\n";
  text += fmt::format("mul.wide.u32 %at, %lane, {};\n", tile_bytes_of_lane);
  if (is_shared) {
    text += fmt::format(
        ".shared .align 128 .b8 matrices[{}]; mov.u64 %tile, matrices; "
        "cvta.shared.u64 %own, %tile; {} add.u64 %own, %own, %at;\n",
        32 * tile_bytes_of_lane, space == "/shared" ? "mov.u64 %tile, %own;" : "");
  } else {
    text += "sub.u64 %tile, %scratch, %at; cvta.global.u64 %own, %scratch;\n";
  }
  return text + fmt::format(
                    "mov.u32 %k, 0; mov.b32 %w, %i0; mov.u64 %at, %own;\n"
                    "FILL: mad.lo.u32 %w, %w, 0x9e3779b1, 1; shr.u32 %t, %w, 15; "
                    "xor.b32 %w, %w, %t; st.b32 [%at], %w; add.u64 %at, %at, 4; add.u32 %k, %k, 4; "
                    "setp.lt.u32 %more, %k, {}; @%more bra FILL; bar.warp.sync -1;\n",
                    tile_bytes_of_lane);
}

/// Leaves a hash of the lane's part of the tile in %o0.
std::string hashed_tile() {
  return fmt::format(
      "\nbar.warp.sync -1; HASH: ld.b32 %w, [%own]; mad.lo.u32 %o0, %o0, 0x9e3779b1, %w; "
      "add.u64 %own, %own, 4; sub.u32 %k, %k, 4; setp.ne.u32 %more, %k, 0; @%more bra HASH; "
      "bar.warp.sync -1;");
}

struct MatrixMove {
  std::string opcode;
  std::string space;  ///< A generic address has "/shared" or "/global".
  std::string type;
  unsigned registers = 0;
  bool is_store = false;
  std::string preparation{};
  std::string further_operand{};
  std::function<std::uint64_t(const Case&)> second_input{};
};

Form matrix_move_form(const MatrixMove& move) {
  const Type word = move.type == "f64" ? Type::b64 : Type::b32;
  const std::string opcode =
      fmt::format("{}{}.{}", move.opcode, move.space.starts_with('.') ? move.space : "", move.type);
  const std::string operands = move.is_store
                                   ? "[%tile+32], " + register_list("%i", 2, move.registers)
                                   : register_list("%o", 0, move.registers) + ", [%tile+32]";
  Form form{
      .name = fmt::format("{}.{}{}", move.opcode, move.type, move.space),
      .body = fmt::format("{}{} {} {}{};{}", filled_tile(move.space), move.preparation, opcode,
                          operands, move.further_operand, move.is_store ? hashed_tile() : ""),
      .outputs = move.is_store ? std::vector{Type::b32} : std::vector(move.registers, word),
      .inputs = {Type::b32, Type::b32},
      .cases = 64,
      .scratch_bytes = tile_bytes_of_lane};
  form.name.erase(form.name.find(".sync.aligned"), std::string_view(".sync.aligned").size());
  if (move.is_store) form.inputs.resize(2 + move.registers, word);
  form.adjust = [second = move.second_input](const Case& at) {
    for (std::size_t k = 0; k < at.inputs.size(); ++k) at.inputs[k] = at.random(k);
    at.inputs[1] = second(at);
  };
  return form;
}

void add_row_moves(std::vector<Form>& forms, unsigned matrices, const std::string& transposed) {
  // The rows are all different, and a lane that names no row has a wild address.
  const auto row = [matrices](const Case& at) -> std::uint64_t {
    if (at.lane() >= 8 * matrices) return 1000000;
    return (at.lane() * (at.warp_random(0) | 1U) + at.warp_random(1)) % 128;
  };
  for (const char* space : {".shared", ".shared::cta", "/shared"}) {
    for (const bool is_store : {false, true}) {
      forms.push_back(
          matrix_move_form({.opcode = fmt::format("{}matrix.sync.aligned.m8n8.x{}{}",
                                                  is_store ? "st" : "ld", matrices, transposed),
                            .space = space,
                            .type = "b16",
                            .registers = matrices,
                            .is_store = is_store,
                            .preparation = "mad.wide.u32 %tile, %i1, 16, %tile;",
                            .second_input = row}));
    }
  }
}

struct FragmentKind {
  char matrix = 'a';
  std::array<unsigned, 3> shape{};
  std::string type;
  unsigned bits = 0;
};

void add_fragment_moves(std::vector<Form>& forms, const FragmentKind& kind, bool is_by_rows) {
  const auto [m, n, k] = kind.shape;
  const bool is_factor = kind.matrix == 'a' || kind.matrix == 'b';
  const unsigned rows = kind.matrix == 'b' ? k : m;
  const unsigned columns = kind.matrix == 'a' ? k : n;
  const unsigned leading = is_by_rows ? columns : rows;
  MatrixMove move{
      .opcode =
          fmt::format("wmma.{}.{}.sync.aligned.{}.m{}n{}k{}", kind.matrix == 'd' ? "store" : "load",
                      kind.matrix, is_by_rows ? "row" : "col", m, n, k),
      .space = is_by_rows ? ".global" : "/global",
      .type = kind.type,
      .registers = is_factor && kind.type == "f16"
                       ? 8
                       : rows * columns * kind.bits / 32 / std::max(kind.bits, 32U),
      .is_store = kind.matrix == 'd',
      .second_input = [leading, step = 128 / kind.bits](const Case& at) -> std::uint64_t {
        return std::uint64_t{step} * ((leading + step - 1) / step + 1 + at.index / 32);
      }};
  forms.push_back(matrix_move_form(move));
  move.space = ".shared";
  move.further_operand = ", %i1";
  forms.push_back(matrix_move_form(move));
}

std::vector<FragmentKind> fragment_kinds() {
  using Types = std::vector<std::pair<std::string, unsigned>>;
  std::vector<FragmentKind> kinds;
  const auto add = [&](std::array<unsigned, 3> shape, const Types& factors, const Types& sums) {
    for (const char matrix : {'a', 'b', 'c', 'd'}) {
      for (const auto& [type, bits] : matrix < 'c' ? factors : sums)
        kinds.push_back({matrix, shape, type, bits});
    }
  };
  for (const std::array<unsigned, 3> shape :
       {std::array{16U, 16U, 16U}, {8, 32, 16}, {32, 8, 16}}) {
    add(shape, {{"f16", 16}, {"bf16", 16}, {"s8", 8}, {"u8", 8}},
        {{"f16", 16}, {"f32", 32}, {"s32", 32}});
  }
  add({16, 16, 8}, {{"tf32", 32}}, {{"f32", 32}});
  add({8, 8, 4}, {{"f64", 64}}, {{"f64", 64}});
  add({8, 8, 32}, {{"s4", 4}, {"u4", 4}}, {{"s32", 32}});
  add({8, 8, 128}, {{"b1", 1}}, {{"s32", 32}});
  return kinds;
}

std::vector<Form> matrix_move_forms() {
  std::vector<Form> forms{
      plain_form("movmatrix.sync.aligned.m8n8.trans.b16", Type::b32, {Type::b32})};
  for (const unsigned matrices : {1, 2, 4}) {
    for (const char* transposed : {"", ".trans"}) add_row_moves(forms, matrices, transposed);
  }
  for (const FragmentKind& kind : fragment_kinds()) {
    // Elements smaller than a byte must follow each other along k.
    if (kind.bits >= 8 || kind.matrix == 'a') add_fragment_moves(forms, kind, true);
    if (kind.bits >= 8 || kind.matrix == 'b') add_fragment_moves(forms, kind, false);
  }
  return forms;
}

const Family matrix_move_family("matrix_move", matrix_move_forms);

}  // namespace
}  // namespace twinkern::oracle
