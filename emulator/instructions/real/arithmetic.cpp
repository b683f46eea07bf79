#include <algorithm>

#include "emulator/instructions/families.hpp"
#include "emulator/instructions/real/elements.hpp"
#include "emulator/instructions/real/host_reals.hpp"

// This family has the operations on f32 and f64 that are correctly rounded.
namespace twinkern::emulator {
namespace {

// Each operation gives its result for a float or a double, its result for an f32 with .ftz whose
// sources have been flushed, and the NaN that it gives for an f64.

struct RealSum {
  static auto of(auto a, auto b) { return a + b; }
  static float flushing(float a, float b) { return flushed(a + b); }
  static double nan(double a, double b) { return first_nan(b, a); }
};

struct RealDifference {
  static auto of(auto a, auto b) { return a - b; }
  static float flushing(float a, float b) { return flushed(a - b); }
  static double nan(double a, double b) { return first_nan(b, a); }
};

struct RealProduct {
  static auto of(auto a, auto b) { return a * b; }
  static float flushing(float a, float b) { return flushed_result(a * b, (a + a) * b); }
  static double nan(double a, double b) { return first_nan(b, a); }
};

struct RealFusedSum {
  static auto of(auto a, auto b, auto c) { return std::fma(a, b, c); }
  static float flushing(float a, float b, float c) {
    const float result = std::fma(a, b, c);
    // Sources that overflow when they are doubled may cancel, though the result is large.
    const float doubled = std::fma(a + a, b, c + c);
    return flushed_result(result, std::abs(result) > least_normal_float ? 1.0F : doubled);
  }
  static double nan(double a, double b, double c) { return first_nan(b, c, a); }
};

struct RealQuotient {
  static auto of(auto a, auto b) { return a / b; }
  static float flushing(float a, float b) { return flushed_result(a / b, (a + a) / b); }
  static double nan(double a, double b) { return first_nan(a, b); }
};

struct RealReciprocal {
  static auto of(auto a) { return 1 / a; }
  static float flushing(float a) { return flushed_result(1 / a, 2 / a); }
  static double nan(double a) { return first_nan(a); }
};

struct RealRoot {
  static auto of(auto a) { return std::sqrt(a); }
  static float flushing(float a) { return std::sqrt(a); }
  static double nan(double a) { return first_nan(a); }
};

/// Choosing the card's NaN costs more than the arithmetic, so it is done only where there is one.
template <class Operation, class... Readers>
void compute_doubles(std::uint64_t* to, const Readers... sources) {
  alignas(32) PerLane<double> results;
  std::uint64_t nans = 0;
#pragma omp simd reduction(| : nans)
  for (unsigned lane = 0; lane < warp_size; ++lane) {
    results[lane] = Operation::of(sources[lane]...);
    nans |= std::isnan(results[lane]) ? UINT64_MAX : 0;
  }
  if (nans != 0) [[unlikely]] {
    for (unsigned lane = 0; lane < warp_size; ++lane) {
      if (std::isnan(results[lane])) results[lane] = Operation::nan(sources[lane]...);
    }
  }
#pragma omp simd
  for (unsigned lane = 0; lane < warp_size; ++lane)
    to[lane] = std::bit_cast<std::uint64_t>(results[lane]);
}

template <std::size_t>
using SingleSource = float;

template <class Operation, std::size_t... Index>
void emit_on_host(Instruction& in, Type type, std::index_sequence<Index...> /*sources*/) {
  if (type == Type::f64) {
    require_storage(in, {sizeof(double), (static_cast<void>(Index), sizeof(double))...});
    emit_for_host(in, [](const Op& op, const Warp& warp, Mask lanes) {
      write_lanes<std::uint64_t>(warp, op[0], lanes, [&](std::uint64_t* to) {
        compute_doubles<Operation>(to, LaneReader<double>(warp, op[Index + 1])...);
      });
    });
  } else if (in.take("ftz")) {
    emit_vectorised(in, [](SingleSource<Index>... sources) {
      return with_card_nan(Operation::flushing(flushed(sources)...));
    });
  } else {
    emit_vectorised(in, [](SingleSource<Index>... sources) {
      return with_card_nan(Operation::of(sources...));
    });
  }
}

template <class Operation, std::size_t... Index>
void emit_saturated_single(Instruction& in, std::index_sequence<Index...> /*sources*/) {
  const bool flushes = in.take("ftz");
  emit_per_element(in, {.type = Type::f32, .flushes = flushes, .saturates = true},
                   [flushes](const Elements& sources) {
                     return flushes ? Operation::flushing(static_cast<float>(sources[Index])...)
                                    : Operation::of(static_cast<float>(sources[Index])...);
                   });
}

enum class RealModifiers : std::uint8_t { rounding, rounding_and_sat, optional_rounding_and_sat };

template <class Operation, std::size_t Sources, RealModifiers Allowed>
void decode_rounded(Instruction& in, Type type) {
  const std::optional<RoundingMode> rounding = in.take_rounding();
  if (!rounding && Allowed != RealModifiers::optional_rounding_and_sat)
    in.refuse("without a rounding modifier");
  in.round_on_host(rounding.value_or(RoundingMode::nearest));
  append_operands(in, type, Sources);
  if constexpr (Allowed != RealModifiers::rounding) {
    if (type == Type::f32 && in.take("sat"))
      return emit_saturated_single<Operation>(in, std::make_index_sequence<Sources>());
  }
  emit_on_host<Operation>(in, type, std::make_index_sequence<Sources>());
}

struct RoundedOperation {
  std::string_view root;
  void (*decode)(Instruction&, Type);
};

constexpr std::array<RoundedOperation, 8> rounded_operations{
    {{"add", decode_rounded<RealSum, 2, RealModifiers::optional_rounding_and_sat>},
     {"sub", decode_rounded<RealDifference, 2, RealModifiers::optional_rounding_and_sat>},
     {"mul", decode_rounded<RealProduct, 2, RealModifiers::optional_rounding_and_sat>},
     {"fma", decode_rounded<RealFusedSum, 3, RealModifiers::rounding_and_sat>},
     {"mad", decode_rounded<RealFusedSum, 3, RealModifiers::rounding_and_sat>},
     {"div", decode_rounded<RealQuotient, 2, RealModifiers::rounding>},
     {"rcp", decode_rounded<RealReciprocal, 1, RealModifiers::rounding>},
     {"sqrt", decode_rounded<RealRoot, 1, RealModifiers::rounding>}}};

}  // namespace

bool decode_real_arithmetic(Instruction& in) {
  const auto* found = std::ranges::find(rounded_operations, in.root(), &RoundedOperation::root);
  const Type type = in.last_type().value_or(Type::pred);
  if (found == rounded_operations.end() || is_approximate(in)) return false;
  if (type != Type::f32 && type != Type::f64) return false;
  found->decode(in, in.take_type({type}));
  return true;
}

}  // namespace twinkern::emulator
