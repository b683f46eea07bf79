#pragma once

#include "emulator/decode/instruction.hpp"

namespace twinkern::emulator {

/// Takes a memory order and its scope. Every scope runs as the widest does.
inline Order take_order(Instruction& in, Order otherwise) {
  in.take_any({"cta", "cluster", "gpu", "sys"});
  if (in.take("volatile")) return Order::is_volatile;
  if (in.take("relaxed")) return Order::relaxed;
  if (in.take("acquire")) return Order::acquire;
  if (in.take("release")) return Order::release;
  if (in.take("acq_rel")) return Order::acquire_release;
  return in.take("weak") ? Order::weak : otherwise;
}

/// Takes the hints for caches, which change no result. A cache policy is the last operand.
inline void take_cache_hints(Instruction& in) {
  if (in.has("L2::cache_hint")) in.take_term(in.operand_count() - 1);
  in.take_all_starting("L1::");
  in.take_all_starting("L2::");
}

}  // namespace twinkern::emulator
