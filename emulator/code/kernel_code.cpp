#include "emulator/code/kernel_code.hpp"

#include <fmt/core.h>

namespace twinkern::emulator {

std::string KernelCode::place_of(const Op& op) const {
  std::string place = fmt::format("line {} of the PTX", op.details->ptx_line);
  std::uint32_t source = op.details->source;
  if (source == no_source) return place;
  // The outermost line is the user's, whereas an inner one may lie in a toolkit's header.
  while (source_lines[source].inlined_at != no_source) source = source_lines[source].inlined_at;
  return fmt::format("{} ({}:{})", place, source_lines[source].file, source_lines[source].line);
}

}  // namespace twinkern::emulator
