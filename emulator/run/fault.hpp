#pragma once

#include <stdexcept>

#include "emulator/run/warp.hpp"

namespace twinkern::emulator {

/// A KernelFault ends a launch, where a card would report an error or hang.
struct KernelFault : std::runtime_error {
  enum class Kind : std::uint8_t { access, deadlock, other };

  KernelFault(const std::string& message, Kind kind, std::string summary, std::string thread,
              std::vector<const Op*> ops)
      : std::runtime_error(message),
        kind(kind),
        summary(std::move(summary)),
        thread(std::move(thread)),
        ops(std::move(ops)) {}

  Kind kind;
  std::string summary;  ///< Unlike the message, the summary names no kernel, thread or line.
  std::string thread;
  std::vector<const Op*> ops;  ///< A deadlock has every op at which threads wait.
};

[[noreturn]] void throw_fault(KernelFault::Kind kind, const std::string& summary, const Op& op,
                              const Warp& warp, unsigned lane);

/// Throws the fault of blocks in which every living thread waits for ever.
[[noreturn]] void throw_deadlock(const std::vector<const Block*>& blocks);

}  // namespace twinkern::emulator
