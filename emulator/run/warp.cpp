#include "emulator/run/warp.hpp"

#include <fmt/core.h>

namespace twinkern::emulator {

std::string LaunchState::thread_name(std::uint64_t block_number, std::uint64_t thread) const {
  const auto along = [](std::uint64_t count, const Dim3& extent) {
    return fmt::format("({},{},{})", count % extent[0], count / extent[0] % extent[1],
                       count / extent[0] / extent[1]);
  };
  return fmt::format("thread {} in block {}", along(thread, block), along(block_number, grid));
}

std::string Warp::thread_name(unsigned lane) const {
  return block->launch.thread_name(block->number, index * warp_size + lane);
}

}  // namespace twinkern::emulator
