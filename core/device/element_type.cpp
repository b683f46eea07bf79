#include "core/device/element_type.hpp"

#include <fmt/core.h>

#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <map>

namespace twinkern {
namespace {

static_assert(std::numeric_limits<Wide>::digits >= 64);

struct RealFormat {
  int fraction_bits;
  int least_exponent;
};

RealFormat format_of(Number number) {
  if (number == Number::f16) return {10, -14};
  return number == Number::f32 ? RealFormat{23, -126} : RealFormat{52, -1022};
}

bool is_signed(Number number) { return static_cast<unsigned>(number) % 2 == 0; }

template <class T>
T load(const std::byte* from) {
  T value{};
  std::memcpy(&value, from, sizeof(T));
  return value;
}

template <class T>
void store(T value, std::byte* to) {
  std::memcpy(to, &value, sizeof(T));
}

Wide from_half(unsigned bits) {
  const int exponent = static_cast<int>(bits >> 10U & 31U);
  const Wide fraction = bits & 1023U;
  Wide size =
      exponent == 0 ? std::ldexp(fraction, -24) : std::ldexp(1024 + fraction, exponent - 25);
  if (exponent == 31) size = fraction == 0 ? INFINITY : NAN;
  return (bits & 0x8000U) != 0 ? -size : size;
}

std::uint16_t to_half(Wide value) {
  if (std::isnan(value)) return 0x7e00;
  const Wide size = std::min(std::abs(value), Wide{65536});
  const Wide ulp = ulp_of(Number::f16, size);
  // A carry out of the fraction raises the exponent, up to that of infinity.
  const auto bits = (std::ilogb(ulp) + 24) * 1024L + std::lrint(size / ulp);
  return static_cast<std::uint16_t>(bits + (std::signbit(value) ? 0x8000 : 0));
}

std::optional<Number> scalar_in_source(const std::string& name) {
  using enum Number;
  static const std::map<std::string, Number> known{
      {"char", i8},       {"uchar", u8},      {"short", i16},   {"ushort", u16},
      {"int", i32},       {"uint", u32},      {"long", i64},    {"ulong", u64},
      {"longlong", i64},  {"ulonglong", u64}, {"half", f16},    {"__half", f16},
      {"float", f32},     {"double", f64},    {"bool", u8},     {"size_t", u64},
      {"ptrdiff_t", i64}, {"intptr_t", i64},  {"int8_t", i8},   {"uint8_t", u8},
      {"int16_t", i16},   {"uint16_t", u16},  {"int32_t", i32}, {"uint32_t", u32},
      {"int64_t", i64},   {"uint64_t", u64}};
  const auto found = known.find(name);
  return found == known.end() ? std::nullopt : std::optional(found->second);
}

const Strings lane_counts{"2", "3", "4", "8", "16"};

}  // namespace

Wide most_of(Number number) {
  if (is_real(number))
    return std::ldexp(2 - Wide{epsilon_of(number)}, 1 - format_of(number).least_exponent);
  return std::ldexp(Wide{1}, static_cast<int>(8 * bytes_of(number)) - (is_signed(number) ? 1 : 0)) -
         1;
}

Wide least_of(Number number) {
  if (is_real(number)) return -most_of(number);
  return is_signed(number) ? -most_of(number) - 1 : 0;
}

double epsilon_of(Number number) {
  return is_real(number) ? std::ldexp(1.0, -format_of(number).fraction_bits) : 0;
}

Wide ulp_of(Number number, Wide value) {
  if (!is_real(number) || !std::isfinite(value)) return 1;
  const auto [bits, least] = format_of(number);
  return std::ldexp(Wide{1}, std::max(std::ilogb(value), least) - bits);
}

Wide load_number(Number number, const std::byte* from) {
  switch (number) {
    case Number::i8:
      return load<std::int8_t>(from);
    case Number::u8:
      return load<std::uint8_t>(from);
    case Number::i16:
      return load<std::int16_t>(from);
    case Number::u16:
      return load<std::uint16_t>(from);
    case Number::i32:
      return load<std::int32_t>(from);
    case Number::u32:
      return load<std::uint32_t>(from);
    case Number::i64:
      return load<std::int64_t>(from);
    case Number::u64:
      return load<std::uint64_t>(from);
    case Number::f16:
      return from_half(load<std::uint16_t>(from));
    case Number::f32:
      return load<float>(from);
    default:
      return load<double>(from);
  }
}

void store_number(Number number, Wide value, std::byte* to) {
  if (number == Number::f64) return store(static_cast<double>(value), to);
  if (number == Number::f32) return store(static_cast<float>(value), to);
  if (number == Number::f16) return store(to_half(value), to);
  static_assert(std::endian::native == std::endian::little);
  const std::uint64_t bits = value < 0
                                 ? static_cast<std::uint64_t>(static_cast<std::int64_t>(value))
                                 : static_cast<std::uint64_t>(value);
  std::memcpy(to, &bits, bytes_of(number));
}

std::string format_number(Number number, Wide value) {
  if (std::isnan(value)) return "NaN";
  if (!is_real(number)) return fmt::format("{:.0f}", value);
  return number == Number::f64 ? fmt::format("{}", static_cast<double>(value))
                               : fmt::format("{}", static_cast<float>(value));
}

std::string ElementType::name() const {
  return name_of(number) + (lanes == 1 ? "" : fmt::format("x{}", lanes));
}

std::size_t ElementType::alignment(Language language) const {
  if (language == Language::opencl) return bytes(language);
  return lanes == 3 ? bytes_of(number) : std::min<std::size_t>(bytes(language), 16);
}

ElementType parse_element_type(const std::string& name) {
  if (const auto meant = element_type_in_source(name))
    throw InputError(fmt::format("unknown type '{}'; did you mean '{}'?", name, meant->name()));
  const Strings parts = split(name, 'x');
  if (parts.size() > 2 || (parts.size() == 2 && !contains(lane_counts, parts[1])))
    throw InputError(fmt::format("unknown type '{}'; a vector is written f32x4, with {} lanes",
                                 name, join(lane_counts, ", ")));
  return {parse_enum<Number>("type", parts[0]), parts.size() == 1 ? 1 : std::stoul(parts[1])};
}

std::optional<ElementType> element_type_in_source(const std::string& type) {
  if (std::ranges::count(type, '*') > 1) return std::nullopt;
  Strings words = split(replace_all(replace_all(type, "*", " "), "std::", ""), ' ');
  const bool is_unsigned = contains(words, "unsigned");
  const bool is_int = is_unsigned || contains(words, "signed") || contains(words, "int");
  std::erase_if(words, [](const std::string& word) {
    return word.empty() || word.find("restrict") != std::string::npos ||
           contains({"const", "volatile", "signed", "unsigned", "int"}, word);
  });
  const std::string name =
      (is_unsigned ? "u" : "") + (words.empty() && is_int ? "int" : join(words, ""));
  if (const auto number = scalar_in_source(name)) return ElementType{*number};
  const std::size_t digits = name.find_last_not_of("0123456789") + 1;
  const auto number = scalar_in_source(name.substr(0, digits));
  if (!number || !contains(lane_counts, name.substr(digits))) return std::nullopt;
  return ElementType{*number, std::stoul(name.substr(digits))};
}

}  // namespace twinkern
