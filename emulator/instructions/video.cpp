#include "emulator/instructions/families.hpp"
#include "emulator/instructions/integer_types.hpp"

// The video instructions work on whole words, halves or bytes. CUDA's SIMD intrinsics use them
// without selectors such as `.b0` and without mixed types, both of which the emulator refuses.
namespace twinkern::emulator {
namespace {

using VideoOperation = std::function<std::int64_t(std::int64_t, std::int64_t)>;

/// Takes so many types, which must be the same, and says whether they are signed.
bool take_video_sign(Instruction& in, unsigned types) {
  const Type type = in.take_type({Type::u32, Type::s32});
  for (unsigned k = 1; k < types; ++k) in.take_type({type});
  return is_signed(type);
}

void refuse_video_selectors(Instruction& in) {
  for (std::size_t k = 0; k < in.operand_count(); ++k) {
    const std::string_view name = in.take_term(k).name;
    if (name.find(".b") != std::string_view::npos || name.find(".h") != std::string_view::npos)
      in.refuse("with a selector of bytes or halves");
  }
}

/// Gives nothing for a name that is no operation on two numbers alone.
VideoOperation video_operation(std::string_view name) {
  if (name == "add") return std::plus();
  if (name == "sub") return std::minus();
  if (name == "min") return [](auto a, auto b) { return std::min(a, b); };
  if (name == "max") return [](auto a, auto b) { return std::max(a, b); };
  if (name == "absdiff") return [](auto a, auto b) { return a < b ? b - a : a - b; };
  // An average that lies between two integers is rounded away from zero.
  if (name == "avrg") return [](auto a, auto b) { return (a + b + (a + b < 0 ? 0 : 1)) >> 1U; };
  return nullptr;
}

void decode_packed_video(Instruction& in) {
  refuse_video_selectors(in);
  const unsigned bits = in.root().ends_with('2') ? 16 : 8;
  const std::string_view name = in.root().substr(1, in.root().size() - 2);
  const bool compares = name == "set";
  const bool has_sign = take_video_sign(in, compares ? 2 : 3);
  VideoOperation operation = video_operation(name);
  if (compares) {
    operation = [relation = take_integer_relation(in, Type::s32)](auto a, auto b) {
      return relation.holds(a, b) ? 1 : 0;
    };
  }
  const bool accumulates = in.take("add");
  const bool saturates = !compares && !accumulates && in.take("sat");
  in.operands(Type::b32, {Type::b32, Type::b32, Type::b32});
  emit_per_lane(in, [=](LaneValues& v) {
    v[0] = accumulates ? v[3] : 0;
    for (unsigned shift = 0; shift < 32; shift += bits) {
      std::int64_t element = operation(integer_value(v[1] >> shift, bits, has_sign),
                                       integer_value(v[2] >> shift, bits, has_sign));
      if (saturates) element = saturated_integer(element, bits, has_sign);
      v[0] += accumulates ? element : low_bits(element, bits) << shift;
    }
  });
}

VideoOperation take_video_shift(Instruction& in) {
  return [is_left = in.root() == "vshl", kept = take_wrapping_mask(in)](auto a, auto b) {
    const auto amount = std::min<std::int64_t>(b & kept, 32);
    return is_left ? a << amount : a >> amount;
  };
}

/// A card departs from the manual where it saturates without a sign, and where its second operation
/// is `.min` or `.max`, so those forms are refused.
void decode_scalar_video(Instruction& in) {
  refuse_video_selectors(in);
  const bool shifts = in.root().starts_with("vsh");
  const bool has_sign = take_video_sign(in, shifts ? 2 : 3);
  if (shifts) in.take_type({Type::u32});
  const VideoOperation operation =
      shifts ? take_video_shift(in) : video_operation(in.root().substr(1));
  const bool accumulates = in.take("add");
  const bool saturates = has_sign && !shifts && !accumulates && in.take("sat");
  in.operands(Type::b32, {Type::b32, Type::b32});
  if (accumulates) in.source(3, Type::b32);
  emit_per_lane(in, [=](LaneValues& v) {
    const std::int64_t result =
        operation(integer_value(v[1], 32, has_sign), integer_value(v[2], 32, has_sign && !shifts));
    v[0] = v[3] + (saturates ? saturated_integer(result, 32, true) : result);
  });
}

}  // namespace

bool decode_video(Instruction& in) {
  const std::string_view root = in.root();
  const auto is_among = [](std::string_view name, Words names) {
    return std::ranges::count(names, name) > 0;
  };
  if (is_among(root, {"vadd", "vsub", "vabsdiff", "vmin", "vmax", "vshl", "vshr"})) {
    decode_scalar_video(in);
    return true;
  }
  const bool is_packed = (root.ends_with('2') || root.ends_with('4')) &&
                         is_among(root.substr(0, root.size() - 1),
                                  {"vadd", "vsub", "vavrg", "vabsdiff", "vmin", "vmax", "vset"});
  if (is_packed) decode_packed_video(in);
  return is_packed;
}

}  // namespace twinkern::emulator
