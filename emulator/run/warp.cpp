#include "emulator/run/warp.hpp"

#include <fmt/core.h>

namespace twinkern::emulator {

std::string Warp::thread_name(unsigned lane) const {
  const auto& tid = block->launch.thread_index;
  return fmt::format("thread ({},{},{}) in block ({},{},{})", tid[0][index][lane],
                     tid[1][index][lane], tid[2][index][lane], block->index[0], block->index[1],
                     block->index[2]);
}

}  // namespace twinkern::emulator
