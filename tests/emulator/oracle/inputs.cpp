#include "tests/emulator/oracle/inputs.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <optional>

// Inputs are made with integer arithmetic alone, so that every host makes the same bits.
namespace twinkern::oracle {
namespace {

using emulator::bits_of;
using emulator::low_bits;

class Draws {
 public:
  explicit Draws(std::uint64_t seed) : seed_(~seed) {}
  std::uint64_t bits() { return random_bits(seed_, count_++); }
  int between(int low, int high) { return low + static_cast<int>(bits() % (high - low + 1)); }
  std::uint64_t one_of(const std::vector<std::uint64_t>& values) {
    return values[bits() % values.size()];
  }

 private:
  std::uint64_t seed_;
  std::uint64_t count_ = 0;
};

struct RealLayout {
  int exponent_bits;
  int fraction_bits;

  [[nodiscard]] int bias() const { return (1 << (exponent_bits - 1)) - 1; }
  [[nodiscard]] std::uint64_t sign() const { return 1ULL << (exponent_bits + fraction_bits); }
  [[nodiscard]] std::uint64_t infinity() const { return sign() - (1ULL << fraction_bits); }
  /// An exponent that is too low gives a subnormal number, and one that is too high is lowered.
  [[nodiscard]] std::uint64_t number(int exponent, std::uint64_t fraction = 0) const {
    const std::uint64_t field = std::clamp(exponent + bias(), 0, 2 * bias());
    return field << fraction_bits | low_bits(fraction, fraction_bits);
  }
  [[nodiscard]] int exponent(std::uint64_t bits) const {
    return static_cast<int>(low_bits(bits >> fraction_bits, exponent_bits)) - bias();
  }
  [[nodiscard]] std::uint64_t significand(std::uint64_t bits) const {
    return low_bits(bits, fraction_bits) | 1ULL << fraction_bits;
  }
};

std::optional<RealLayout> layout_of(Type type) {
  if (type == Type::f16) return RealLayout{5, 10};
  if (type == Type::bf16) return RealLayout{8, 7};
  if (type == Type::f32 || type == Type::tf32) return RealLayout{8, 23};
  if (type == Type::f64) return RealLayout{11, 52};
  return std::nullopt;
}

/// Gives the type of each half of a packed type, and any other type itself.
Type element_of(Type type) {
  if (type == Type::f16x2) return Type::f16;
  if (type == Type::bf16x2) return Type::bf16;
  if (type == Type::u16x2 || type == Type::s16x2) return Type::u16;
  return type == Type::e4m3x2 || type == Type::e5m2x2 ? Type::u8 : type;
}

std::vector<std::uint64_t> real_edges(const RealLayout& real) {
  const std::uint64_t normal = 1ULL << real.fraction_bits;
  const std::uint64_t half = normal / 2;
  const std::uint64_t one = real.number(0);
  std::vector<std::uint64_t> edges;
  for (const std::uint64_t magnitude : std::initializer_list<std::uint64_t>{
           0, 1, normal - 1, normal, real.number(-1), one - 1, one, one + 1, one + half,
           real.number(1, half / 2), real.number(31), real.number(63), real.infinity() - 1,
           real.infinity(), real.infinity() + half, real.infinity() + 5}) {
    edges.insert(edges.end(), {magnitude, magnitude | real.sign()});
  }
  edges.insert(edges.end(), {3, half, normal + 1, real.number(1), real.number(1, half),
                             real.number(7, normal - half / 64), real.number(real.fraction_bits),
                             real.number(-real.fraction_bits - 1), real.number(32), real.number(64),
                             real.number(real.bias()), real.sign() - 1});
  return edges;
}

std::vector<std::uint64_t> integer_edges(unsigned bits) {
  const std::uint64_t top = 1ULL << (bits - 1);
  std::vector<std::uint64_t> edges{top - 1, top, top + 1, ~0ULL / 3, ~0ULL / 3 * 2};
  for (const std::int64_t value : std::initializer_list<std::int64_t>{
           0,         1,         2,          3,         7,
           8,         15,        16,         17,        31,
           32,        33,        63,         64,        65,
           127,       128,       255,        256,       257,
           0x7fff,    0x8000,    0xffff,     0x10000,   0x7fffff,
           0x800000,  0xffffff,  0x1000001,  -1,        -2,
           -3,        -32,       -128,       -129,      -0x8000,
           INT32_MIN, INT32_MAX, UINT32_MAX, 1LL << 32, (1LL << 53) + 1}) {
    edges.push_back(value);
  }
  for (std::uint64_t& edge : edges) edge = low_bits(edge, bits);
  std::ranges::sort(edges);
  edges.erase(std::unique(edges.begin(), edges.end()), edges.end());
  return edges;
}

std::uint64_t random_integer(Draws& draws, unsigned bits) {
  const int kind = draws.between(0, 7);
  const std::uint64_t any = low_bits(draws.bits(), bits);
  if (kind < 4) return any;
  if (kind == 4) return any % 70;
  const int shift = draws.between(0, static_cast<int>(bits) - 1);
  // A number with few significant bits may be a tie when it is converted to a real.
  if (kind == 5) return (any | 1U) << shift;
  return kind == 6 ? any >> shift : ~(any >> shift);
}

int random_exponent(Draws& draws, const RealLayout& real) {
  switch (draws.between(0, 9)) {
    case 0:
      return draws.between(-real.bias(), real.bias());
    case 1:
      return draws.between(-real.bias() - 2, -real.bias() + 3);
    case 2:
      return draws.between(real.bias() - 2, real.bias());
    case 3:
      return draws.between(-2, std::min(real.bias(), 65));
    // The next two ranges span the subnormal numbers and the overflow of narrower types.
    case 4:
      return draws.between(-27, 17);
    case 5:
      return draws.between(0, 3) == 0 ? draws.between(126, 128) : draws.between(-152, -124);
    default:
      return draws.between(-4, 4);
  }
}

/// Half of all fractions end in zeros or in ones, which makes exact results, ties and near ties.
std::uint64_t random_fraction(Draws& draws, const RealLayout& real) {
  const int kind = draws.between(0, 5);
  const std::uint64_t any = draws.bits();
  if (kind < 3) return any;
  const std::uint64_t short_fraction = (any | 1U) << draws.between(0, real.fraction_bits);
  return kind == 5 ? short_fraction + draws.between(-1, 1) : short_fraction;
}

/// Gives nearly the negated product of two normal numbers.
std::uint64_t cancelling_addend(const RealLayout& real, std::uint64_t a, std::uint64_t b) {
  const auto product = static_cast<std::uint64_t>(
      (static_cast<__uint128_t>(real.significand(a)) * real.significand(b)) >> real.fraction_bits);
  const int carry = static_cast<int>(product >> (real.fraction_bits + 1));
  return real.number(real.exponent(a) + real.exponent(b) + carry, product >> carry) |
         (~(a ^ b) & real.sign());
}

/// `earlier` has the case's earlier inputs of the same type, to which the number may be related.
std::uint64_t random_real_bits(Draws& draws, const RealLayout& real, const Cases& earlier) {
  const int relation = earlier.empty() ? -1 : draws.between(0, 9);
  const std::uint64_t sign = draws.bits() & real.sign();
  const std::uint64_t fraction = random_fraction(draws, real);
  const int nudge = draws.between(-2, 2);
  if (earlier.size() == 2 && relation < 4)
    return cancelling_addend(real, earlier[0], earlier[1]) + nudge;
  if (relation < 0 || relation > 4)
    return sign | real.number(random_exponent(draws, real), fraction);
  const int last = real.exponent(earlier.back());
  if (relation == 0) return (earlier.back() ^ sign) + nudge;
  // The remaining relations make a product or a quotient that is near the end of the range.
  if (relation == 1) return sign | real.number(real.bias() - last + nudge, fraction);
  if (relation == 2) return sign | real.number(-real.bias() - last + nudge, fraction);
  if (relation == 3) return sign | real.number(last + real.bias() + nudge, fraction);
  return sign | real.number(last - real.fraction_bits + nudge, fraction);
}

using EdgesOfInputs = std::vector<std::vector<std::uint64_t>>;

/// Adds one half of each packed input to a case. The lower half includes the other inputs whole.
void add_random_half(Draws& draws, const std::vector<Type>& types, const EdgesOfInputs& edges,
                     unsigned half, std::span<std::uint64_t> inputs) {
  Cases earlier;
  for (std::size_t k = 0; k < types.size(); ++k) {
    const Type element = element_of(types[k]);
    if (half == 1 && element == types[k]) continue;
    if (k > 0 && types[k] != types[k - 1]) earlier.clear();
    const unsigned bits = bits_of(element);
    std::uint64_t value = 0;
    if (draws.between(0, 15) == 0) {
      value = draws.one_of(edges[k]);
    } else if (const auto real = layout_of(element)) {
      value = random_real_bits(draws, *real, earlier);
    } else {
      value = random_integer(draws, bits);
    }
    earlier.push_back(low_bits(value, bits));
    inputs[k] |= earlier.back() << (half * bits);
  }
}

Cases default_inputs(const std::vector<Type>& types, std::size_t cases) {
  EdgesOfInputs edges;
  std::size_t combinations = 1;
  for (const Type type : types) {
    edges.push_back(edge_values(type));
    combinations = std::min(combinations * edges.back().size(), cases);
  }
  const bool has_every_combination = combinations <= cases / 2;
  Cases all(cases * types.size());
  for (std::size_t index = 0; index < cases; ++index) {
    const std::span inputs = std::span(all).subspan(index * types.size(), types.size());
    Draws draws(index);
    if (index >= std::min(combinations, cases / 2)) {
      for (const unsigned half : {0, 1}) add_random_half(draws, types, edges, half, inputs);
      continue;
    }
    for (std::size_t k = 0, rest = index; k < types.size(); rest /= edges[k++].size())
      inputs[k] = has_every_combination ? edges[k][rest % edges[k].size()] : draws.one_of(edges[k]);
  }
  return all;
}

}  // namespace

std::vector<std::uint64_t> edge_values(Type type) {
  if (type == Type::pred) return {0, 1};
  const Type element = element_of(type);
  const auto real = layout_of(element);
  const std::vector<std::uint64_t> lower =
      real ? real_edges(*real) : integer_edges(bits_of(element));
  std::vector<std::uint64_t> edges = lower;
  for (std::size_t k = 0; element != type && k < edges.size(); ++k)
    edges[k] |= lower[(k + 7) % lower.size()] << bits_of(element);
  return edges;
}

Cases inputs_of(const Form& form) {
  // Thousands of forms share a few dozen lists of types.
  static std::map<std::pair<std::vector<Type>, std::size_t>, Cases> defaults;
  const auto [found, is_new] = defaults.try_emplace({form.inputs, form.cases});
  if (is_new) found->second = default_inputs(form.inputs, form.cases);
  Cases all = found->second;
  if (!form.adjust) return all;
  const std::size_t count = form.inputs.size();
  for (std::size_t index = 0; index < form.cases; ++index) {
    const std::span inputs = std::span(all).subspan(index * count, count);
    form.adjust({index, inputs});
    for (std::size_t k = 0; k < count; ++k)
      inputs[k] = low_bits(inputs[k], bits_of(form.inputs[k]));
  }
  return all;
}

}  // namespace twinkern::oracle
