#include "backends/opencl/rounding.hpp"

#include <fmt/core.h>

#include "backends/host_rounding.hpp"

namespace twinkern::opencl {
namespace {

// A kernel asks for its index before it computes anything, so that call sets the mode. PoCL
// restores the mode after each work-group.
constexpr const char* set_mode = R"(
#define TK_SET_ROUNDING() __builtin_ia32_ldmxcsr((__builtin_ia32_stmxcsr() & ~0x6000u) | {:#x}u)
#define get_global_id(axis) (TK_SET_ROUNDING(), get_global_id(axis))
#define get_local_id(axis) (TK_SET_ROUNDING(), get_local_id(axis))
#define get_group_id(axis) (TK_SET_ROUNDING(), get_group_id(axis))
)";

}  // namespace

std::optional<Program> with_rounding(Program program, const DeviceInfo& device, Rounding rounding) {
  if (device.kind != DeviceKind::cpu || !device.runtime.starts_with("PoCL") ||
      rounds_to_whole_numbers(program.source(Language::opencl)))
    return std::nullopt;
  program.prologue += fmt::format(set_mode, rounding == Rounding::up ? 0x4000 : 0x2000);
  return program;
}

}  // namespace twinkern::opencl
