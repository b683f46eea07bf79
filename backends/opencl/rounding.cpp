#include "backends/opencl/rounding.hpp"

#include <fmt/core.h>

namespace twinkern::opencl {
namespace {

// A kernel asks for its index before it computes anything, so the index functions set the rounding
// mode. PoCL restores the mode after each work-group.
constexpr const char* set_mode = R"(
#define TK_SET_ROUNDING() __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~0x6000u) | {:#x}u)
#define get_global_id(axis) (TK_SET_ROUNDING(), get_global_id(axis))
#define get_local_id(axis) (TK_SET_ROUNDING(), get_local_id(axis))
#define get_group_id(axis) (TK_SET_ROUNDING(), get_group_id(axis))
)";

// PoCL's rint and its conversions to nearest follow the rounding mode, and their results would move
// by whole numbers, which no rounding error does. So they are called in the mode to nearest.
// `volatile` keeps the call between the two changes of the mode.
constexpr const char* call_to_nearest = R"(
#ifndef rint
#error This PoCL does not rename its built-in functions.
#endif
#define TK_TO_NEAREST(function, x) ({ \
  volatile __auto_type tk_operand = (x); \
  const uint tk_mode = __builtin_ia32_stmxcsr(); \
  __builtin_ia32_ldmxcsr(tk_mode & ~0x6000u); \
  volatile __auto_type tk_result = function(tk_operand); \
  __builtin_ia32_ldmxcsr(tk_mode); \
  tk_result; })
)";

std::string calls_to_nearest() {
  std::string text = call_to_nearest;
  const auto wrap = [&](const std::string& name) {
    text += fmt::format("#define _cl_{0}(x) TK_TO_NEAREST(_cl_{0}, x)\n", name);
  };
  wrap("rint");
  for (const char* type : {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong"}) {
    for (const char* width : {"", "2", "3", "4", "8", "16"}) {
      for (const char* saturation : {"", "_sat"})
        wrap(fmt::format("convert_{}{}{}_rte", type, width, saturation));
    }
  }
  return text;
}

}  // namespace

std::optional<Program> with_rounding(Program program, const DeviceInfo& device, Rounding rounding) {
  if (device.kind != DeviceKind::cpu || !device.runtime.starts_with("PoCL")) return std::nullopt;
  program.prologue +=
      fmt::format(set_mode, rounding == Rounding::up ? 0x4000 : 0x2000) + calls_to_nearest();
  return program;
}

}  // namespace twinkern::opencl
