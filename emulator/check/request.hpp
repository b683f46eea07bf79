#pragma once

#include "emulator/check/sites.hpp"
#include "ptx_tools/ir/opcodes.hpp"

namespace twinkern::emulator {

/// A Request is the part of a warp's access that goes to shared memory, or to global memory.
struct Request {
  const Op& op;
  const Warp& warp;
  const Access& access;
  const PerLane<std::uint64_t>& addresses;
  Site site = 0;
  Mask lanes = 0;
  bool is_shared = false;
  /// There is a bit for each byte of a lane's access. A compiler may load a whole vector for some
  /// of its elements, and the bytes of the others are left out.
  std::uint32_t used_bytes = 0;

  [[nodiscard]] std::uint32_t shared_offset(unsigned lane) const {
    return static_cast<std::uint32_t>(addresses[lane]);
  }
};

/// A cluster is one block here, so its scope is no wider.
inline bool has_block_scope(const Op& op) {
  const std::string& opcode = op.details->opcode;
  return ptx::has_modifier(opcode, "cta") || ptx::has_modifier(opcode, "cluster");
}

inline const char* word_for(AccessKind kind) {
  if (kind == AccessKind::read) return "read";
  return kind == AccessKind::write ? "write" : "atomic";
}

}  // namespace twinkern::emulator
