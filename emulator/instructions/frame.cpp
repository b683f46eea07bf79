#include "emulator/instructions/frame.hpp"

#include <cstring>

#include "emulator/instructions/lanewise.hpp"

namespace twinkern::emulator {

void emit_frame_address(Instruction& in, std::uint64_t offset) {
  emit_for_host(in, [offset](const Op& op, const Warp& warp, Mask lanes) {
    broadcast(warp, op[0], lanes, warp.frame->local_base + offset);
  });
}

void emit_frame_copy(Instruction& in, Operand value, Role role, std::uint32_t offset) {
  value.role = role;
  in.op().operands.push_back(value);
  in.emit([offset, bytes = value.bits / 8U](const Op& op, Warp& warp, Mask lanes) {
    for_each_lane(lanes, [&](unsigned lane) {
      std::byte* variable = warp.local_of(lane, *warp.frame) + offset;
      std::uint64_t bits = warp.get(op[0], lane);
      if (op[0].role == Role::read) {
        std::memcpy(variable, &bits, bytes);
      } else {
        std::memcpy(&bits, variable, bytes);
        warp.set(op[0], lane, bits);
      }
    });
  });
}

}  // namespace twinkern::emulator
