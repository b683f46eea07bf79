#pragma once

#include <string>

namespace twinkern::emulator {

struct HostText {
  std::string text;
  /// The user's code has both `__shared__` and `volatile`, which is the old way to let a warp's
  /// lanes exchange values without a barrier.
  bool needs_lockstep = false;
};

/// Rewrites what no macro can turn into C++, in preprocessed CUDA: `extern __shared__ T name[];`,
/// and the `<<<...>>>` of host code. Lines keep their numbers.
HostText to_host_text(const std::string& preprocessed);

}  // namespace twinkern::emulator
