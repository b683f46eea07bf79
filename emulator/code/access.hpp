#pragma once

#include <cstdint>

namespace twinkern::emulator {

/// Within a function, `parameter` is the kernel's own, and a function's parameters are `local`.
enum class Space : std::uint8_t { generic, global, shared, local, constant, parameter };

/// An Address is an operand of an op plus an offset.
struct Address {
  Space space = Space::generic;
  std::uint32_t operand = 0;
  std::int64_t offset = 0;
};

enum class AccessKind : std::uint8_t { read, write, atomic };

/// Every order but `weak` lets threads share an address without a race.
enum class Order : std::uint8_t { weak, is_volatile, relaxed, acquire, release, acquire_release };

/// A `cp.async` may write at any time from its issue until it is waited for.
enum class CopyStage : std::uint8_t { none, issued, completed };

/// An Access says what each lane does at its address, which must be a multiple of `bytes`.
struct Access {
  Address address{};
  AccessKind kind = AccessKind::read;
  std::uint32_t bytes = 0;
  Order order = Order::weak;
  /// The values that are loaded or stored are `values` operands of equal size from `first_value`
  /// on. There are none where the bytes do not go straight to registers or come from them.
  std::uint32_t first_value = 0;
  std::uint32_t values = 0;
  CopyStage stage = CopyStage::none;
  /// The read goes through a cache that the launch's own writes do not update.
  bool is_through_read_only_cache = false;
};

}  // namespace twinkern::emulator
