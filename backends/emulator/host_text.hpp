#pragma once

#include <string>

namespace twinkern::emulator {

struct HostText {
  std::string text;
  /// It has shared memory and volatile pointers: the old way to let a warp's lanes exchange values
  /// without a barrier.
  bool counts_on_lockstep = false;
};

/// Rewrites what no macro can turn into C++, in preprocessed CUDA: `extern __shared__ T name[];`,
/// and the `<<<...>>>` of host code. Lines keep their numbers.
HostText to_host_text(const std::string& preprocessed);

}  // namespace twinkern::emulator
