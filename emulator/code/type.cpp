#include "emulator/code/type.hpp"

#include <algorithm>
#include <array>
#include <bit>

namespace twinkern::emulator {
namespace {

struct TypeFacts {
  std::string_view name;
  unsigned bits;
};

/// The rows are in the order of `Type`.
constexpr std::array<TypeFacts, 25> type_facts{
    {{"pred", 1},   {"b8", 8},   {"b16", 16},   {"b32", 32},    {"b64", 64},
     {"b128", 128}, {"u8", 8},   {"u16", 16},   {"u32", 32},    {"u64", 64},
     {"u16x2", 32}, {"s8", 8},   {"s16", 16},   {"s32", 32},    {"s64", 64},
     {"s16x2", 32}, {"f16", 16}, {"f16x2", 32}, {"bf16", 16},   {"bf16x2", 32},
     {"tf32", 32},  {"f32", 32}, {"f64", 64},   {"e4m3x2", 16}, {"e5m2x2", 16}}};

}  // namespace

std::optional<Type> type_named(std::string_view name) {
  const auto* found = std::ranges::find(type_facts, name, &TypeFacts::name);
  if (found == type_facts.end()) return std::nullopt;
  return static_cast<Type>(found - type_facts.begin());
}

unsigned bits_of(Type type) { return type_facts[static_cast<std::size_t>(type)].bits; }

Type untyped(unsigned bits) {
  return static_cast<Type>(static_cast<int>(Type::b8) + std::countr_zero(bits / 8));
}

}  // namespace twinkern::emulator
