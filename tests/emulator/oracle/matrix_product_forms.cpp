#include <algorithm>
#include <array>
#include <map>

#include "tests/emulator/oracle/form.hpp"
#include "tests/emulator/oracle/register_list.hpp"

namespace twinkern::oracle {
namespace {

struct ElementFormat {
  unsigned bits = 0;
  unsigned exponent_bits = 0;  ///< An integer has none.
};

ElementFormat element_format(const std::string& name) {
  static const std::map<std::string, ElementFormat> formats{
      {"f16", {16, 5}}, {"bf16", {16, 8}}, {"tf32", {32, 8}}, {"f32", {32, 8}}, {"f64", {64, 11}},
      {"e4m3", {8, 4}}, {"e5m2", {8, 5}},  {"s8", {8}},       {"u8", {8}},      {"s4", {4}},
      {"u4", {4}},      {"b1", {1}},       {"s32", {32}}};
  return formats.at(name);
}

/// A Spread says how the real elements of one matrix are drawn.
struct Spread {
  std::int64_t exponent = 0;      ///< Exponents lie around this one, which has no bias.
  std::uint64_t width = 0;        ///< They differ from it by this much at most.
  std::uint64_t zeros = 0;        ///< So many in 64 are zeros of either sign.
  std::uint64_t specials = 0;     ///< So many in 256 are infinite or not numbers.
  bool has_short_digits = false;  ///< Short fractions give ties and exact cancellation.
  std::uint64_t signs = 2;  ///< A sign is 0 or 1 throughout, or is random for any other value.
};

std::uint64_t spread_real(ElementFormat format, const Spread& spread, std::uint64_t random) {
  const unsigned fraction_bits = format.bits - 1 - format.exponent_bits;
  const std::int64_t top = (std::int64_t{1} << format.exponent_bits) - 1;
  const std::uint64_t sign = (spread.signs < 2 ? spread.signs : random & 1U) << (format.bits - 1);
  std::uint64_t fraction = emulator::low_bits(random_bits(1, random), fraction_bits);
  if (spread.has_short_digits) fraction &= std::uint64_t{1} << (fraction_bits - 1);
  const auto offset = static_cast<std::int64_t>((random >> 32U) % (2 * spread.width + 1)) -
                      static_cast<std::int64_t>(spread.width);
  std::int64_t field = std::min(spread.exponent + top / 2 + offset, top - 1);
  if (field < 0) fraction >>= std::min<std::int64_t>(-field, fraction_bits - 1);
  field = std::max<std::int64_t>(field, 0);
  if ((random >> 8U) % 256 < spread.specials) {
    field = top;
    if ((random >> 16U) % 4 != 0) fraction = 0;
  } else if ((random >> 1U) % 64 < spread.zeros) {
    return sign;
  }
  return sign | (static_cast<std::uint64_t>(field) << fraction_bits) | fraction;
}

/// Gives the spreads of A, B and C, whose sums are ordinary, subnormal or about to overflow.
std::array<Spread, 3> spreads_of_warp(const Case& at, ElementFormat factor, ElementFormat sum) {
  const auto pick = [&](std::uint64_t draw, std::initializer_list<std::int64_t> choices) {
    return choices.begin()[at.warp_random(draw) % choices.size()];
  };
  const std::int64_t bias = (std::int64_t{1} << (factor.exponent_bits - 1)) - 1;
  const std::int64_t sum_bias = (std::int64_t{1} << (sum.exponent_bits - 1)) - 1;
  const std::int64_t product =
      std::clamp(pick(0, {0, 0, 0, 5, -sum_bias, -sum_bias - 6, -sum_bias - 12, -sum_bias - 24,
                          sum_bias - 2, sum_bias}),
                 -2 * bias - 4, 2 * bias);
  const std::int64_t first = pick(1, {product / 2, product / 2, product / 2, -bias});
  const std::array exponents{first, product - first,
                             product + pick(2, {0, 0, 2, 12, 24, -12, -30})};
  std::array<Spread, 3> spreads;
  for (std::size_t k = 0; k < spreads.size(); ++k) {
    spreads[k] = {.exponent = exponents[k],
                  .width = static_cast<std::uint64_t>(pick(3, {0, 1, 2, 4, 8, 14})),
                  .zeros = static_cast<std::uint64_t>(pick(4 + k, {0, 0, 0, 8, 32, 56, 64})),
                  .specials = static_cast<std::uint64_t>(pick(7, {0, 0, 0, 0, 0, 0, 3, 20})),
                  .has_short_digits = at.warp_random(8) % 4 == 0,
                  .signs = at.warp_random(9) % 4 == 0 ? at.warp_random(10 + k) % 2 : 2};
  }
  return spreads;
}

/// Half the integer accumulators lie so near an end of their range that the products may cross it.
std::uint64_t integer_element(ElementFormat format, ElementFormat factor, std::uint64_t random) {
  if (format.bits < 32 || (random >> 63U) == 0) return emulator::low_bits(random, format.bits);
  const std::uint64_t reach = std::uint64_t{32} << (2 * factor.bits - 2);
  return 0x80000000U - reach + (random >> 8U) % (2 * reach);
}

/// A ProductOperand is the type of one matrix, and the number of registers that a lane has of it.
struct ProductOperand {
  std::string type;
  unsigned registers = 0;
};

ProductOperand product_operand(const std::string& type, unsigned elements) {
  const unsigned bits = element_format(type).bits;
  return {type, elements * bits / 32 / std::max(bits, 32U)};
}

void draw_matrices(const Case& at, const std::array<ElementFormat, 3>& formats,
                   const std::array<unsigned, 3>& registers) {
  const bool is_real = formats[0].exponent_bits != 0;
  const auto spreads =
      is_real ? spreads_of_warp(at, formats[0], formats[2]) : std::array<Spread, 3>{};
  std::uint64_t next = 0;
  for (std::size_t k = 0; k < formats.size(); ++k) {
    for (unsigned count = 0; count < registers[k]; ++count, ++next) {
      at.inputs[next] = 0;
      for (unsigned shift = 0; shift < 32; shift += formats[k].bits) {
        const std::uint64_t random = at.random(32 * next + shift);
        at.inputs[next] |= (is_real ? spread_real(formats[k], spreads[k], random)
                                    : integer_element(formats[k], formats[0], random))
                           << shift;
      }
    }
  }
}

/// The operands are D, A, B and C.
Form product_form(const std::string& root, const std::string& modifiers,
                  const std::array<ProductOperand, 4>& operands, std::size_t cases) {
  const auto& [d, a, b, c] = operands;
  const Type word = d.type == "f64" ? Type::b64 : Type::b32;
  const std::array formats{element_format(a.type), element_format(b.type), element_format(c.type)};
  const std::array registers{a.registers, b.registers, c.registers};
  return {
      .name = root + "." + modifiers,
      .body = fmt::format("{}.sync.aligned.{} {}, {}, {}, {};", root, modifiers,
                          register_list("%o", 0, d.registers), register_list("%i", 0, a.registers),
                          register_list("%i", a.registers, b.registers),
                          register_list("%i", a.registers + b.registers, c.registers)),
      .outputs = std::vector(d.registers, word),
      .inputs = std::vector(a.registers + b.registers + c.registers, word),
      .adjust = [=](const Case& at) { draw_matrices(at, formats, registers); },
      .cases = cases};
}

using ProductShape = std::array<unsigned, 3>;
/// The types are those of D, A, B and C.
using ProductTypes = std::array<std::string, 4>;

std::array<ProductOperand, 4> product_operands(ProductShape shape, const ProductTypes& types,
                                               unsigned products = 1) {
  const auto [m, n, k] = shape;
  return {product_operand(types[0], products * m * n), product_operand(types[1], products * m * k),
          product_operand(types[2], products * k * n), product_operand(types[3], products * m * n)};
}

std::string shape_modifier(ProductShape shape) {
  return fmt::format("m{}n{}k{}", shape[0], shape[1], shape[2]);
}

std::string type_modifiers(const ProductTypes& types) {
  return fmt::format("{}.{}.{}.{}", types[0], types[1], types[2], types[3]);
}

Form mma_form(ProductShape shape, const ProductTypes& types, std::size_t cases,
              const std::string& suffix = "", const std::string& layouts = "row.col") {
  const unsigned products = shape[2] == 4 && types[1] == "f16" ? 4 : 1;
  return product_form(
      "mma",
      fmt::format("{}.{}.{}{}", shape_modifier(shape), layouts, type_modifiers(types), suffix),
      product_operands(shape, types, products), cases);
}

Form wmma_form(ProductShape shape, const ProductTypes& types, const std::string& layouts,
               const std::string& suffix = "", const std::string& root = "wmma.mma") {
  auto operands = product_operands(shape, types);
  const bool is_f16 = types[1] == "f16";
  if (is_f16) operands[1].registers = operands[2].registers = 8;
  const std::string named = is_f16 ? types[0] + "." + types[3] : type_modifiers(types);
  return product_form(root,
                      fmt::format("{}.{}.{}{}", layouts, shape_modifier(shape), named, suffix),
                      operands, layouts == "row.col" ? 1024 : 128);
}

constexpr std::array product_layouts{"row.col", "row.row", "col.row", "col.col"};
constexpr std::array product_roundings{"", ".rn", ".rz", ".rm", ".rp"};

/// Sums of a few tiny powers of two fall just beside ties among the subnormal numbers of f16. They
/// show which of the smallest products a card drops.
Form with_tiny_f16(Form form) {
  form.name += "/tiny";
  form.adjust = [](const Case& at) {
    const std::uint64_t small = std::uint64_t{1} << (at.warp_random(0) % 7);
    const std::array<std::uint64_t, 6> factors{0x800, 0xc00, small,
                                               small << (at.warp_random(1) % 2)};
    for (std::size_t k = 0; k < at.inputs.size(); ++k) {
      const bool is_sum = k + 2 >= at.inputs.size();
      const auto element = [&](std::uint64_t random) {
        const std::uint64_t sum = at.warp_random(2) % 2 * (random % 3);
        return (is_sum ? sum : factors[random % factors.size()]) | (random >> 63U << 15U);
      };
      at.inputs[k] = element(at.random(2 * k)) | element(at.random(2 * k + 1)) << 16U;
    }
  };
  return form;
}

void add_real_mma(std::vector<Form>& forms) {
  constexpr std::size_t many = 16384;
  for (const unsigned k : {8, 16}) {
    forms.push_back(mma_form({16, 8, k}, {"f32", "f16", "f16", "f32"}, many));
    forms.push_back(mma_form({16, 8, k}, {"f16", "f16", "f16", "f16"}, many));
    forms.push_back(with_tiny_f16(forms.back()));
    forms.push_back(mma_form({16, 8, k}, {"f32", "bf16", "bf16", "f32"}, many));
    forms.push_back(mma_form({16, 8, k / 2}, {"f32", "tf32", "tf32", "f32"}, many));
    for (const char* sum : {"f32", "f16"}) {
      for (const auto& [a, b] :
           {std::pair{"e4m3", "e4m3"}, {"e4m3", "e5m2"}, {"e5m2", "e4m3"}, {"e5m2", "e5m2"}})
        forms.push_back(mma_form({16, 8, 2 * k}, {sum, a, b, sum}, 2048));
    }
  }
  for (const char* layouts : product_layouts) {
    for (const auto& [d, c] : {std::pair{"f32", "f32"}, {"f32", "f16"}, {"f16", "f16"}})
      forms.push_back(mma_form({8, 8, 4}, {d, "f16", "f16", c}, 2048, "", layouts));
  }
  for (const ProductShape shape : {ProductShape{8, 8, 4}, {16, 8, 4}, {16, 8, 8}, {16, 8, 16}}) {
    for (const char* rounding : product_roundings)
      forms.push_back(mma_form(shape, {"f64", "f64", "f64", "f64"}, 2048, rounding));
  }
}

void add_integer_mma(std::vector<Form>& forms, unsigned m, unsigned registers) {
  for (const char* suffix : {"", ".satfinite"}) {
    for (const unsigned bits : {8, 4}) {
      for (const auto& [a, b] : {std::pair{'s', 's'}, {'s', 'u'}, {'u', 's'}, {'u', 'u'}}) {
        const ProductTypes types{"s32", a + std::to_string(bits), b + std::to_string(bits), "s32"};
        forms.push_back(mma_form({m, 8, registers * 128 / bits}, types, 512, suffix));
      }
    }
  }
  for (const char* suffix : {".xor.popc", ".and.popc"})
    forms.push_back(mma_form({m, 8, registers * 128}, {"s32", "b1", "b1", "s32"}, 256, suffix));
}

void add_wmma_of_depth_16(std::vector<Form>& forms, ProductShape shape, const char* layouts) {
  for (const char* d : {"f32", "f16"}) {
    for (const char* c : {"f32", "f16"})
      forms.push_back(wmma_form(shape, {d, "f16", "f16", c}, layouts));
  }
  forms.push_back(wmma_form(shape, {"f32", "bf16", "bf16", "f32"}, layouts));
  for (const char* type : {"s8", "u8"}) {
    for (const char* suffix : {"", ".satfinite"})
      forms.push_back(wmma_form(shape, {"s32", type, type, "s32"}, layouts, suffix));
  }
}

void add_wmma(std::vector<Form>& forms) {
  for (const char* layouts : product_layouts) {
    for (const ProductShape shape : {ProductShape{16, 16, 16}, {8, 32, 16}, {32, 8, 16}})
      add_wmma_of_depth_16(forms, shape, layouts);
    forms.push_back(wmma_form({16, 16, 8}, {"f32", "tf32", "tf32", "f32"}, layouts));
    for (const char* rounding : product_roundings)
      forms.push_back(wmma_form({8, 8, 4}, {"f64", "f64", "f64", "f64"}, layouts, rounding));
  }
  for (const char* type : {"s4", "u4"}) {
    for (const char* suffix : {"", ".satfinite"})
      forms.push_back(wmma_form({8, 8, 32}, {"s32", type, type, "s32"}, "row.col", suffix));
  }
  for (const char* root : {"wmma.mma.xor.popc", "wmma.mma.and.popc"})
    forms.push_back(wmma_form({8, 8, 128}, {"s32", "b1", "b1", "s32"}, "row.col", "", root));
}

std::vector<Form> matrix_product_forms() {
  std::vector<Form> forms;
  add_real_mma(forms);
  add_integer_mma(forms, 8, 1);
  add_integer_mma(forms, 16, 1);
  add_integer_mma(forms, 16, 2);
  add_wmma(forms);
  return forms;
}

const Family matrix_product_family("matrix_product", matrix_product_forms);

}  // namespace
}  // namespace twinkern::oracle
