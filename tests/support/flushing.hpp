#pragma once

#ifdef __SSE__
#include <xmmintrin.h>
#endif

namespace twinkern::test {

/// While a FlushingSubnormals exists, the emulator's host threads treat subnormal numbers as zero,
/// on x86.
class FlushingSubnormals {
 public:
  FlushingSubnormals() { flush(true); }
  ~FlushingSubnormals() { flush(false); }
  FlushingSubnormals(const FlushingSubnormals&) = delete;
  FlushingSubnormals& operator=(const FlushingSubnormals&) = delete;

 private:
  static void flush([[maybe_unused]] bool is_on) {
#ifdef __SSE__
    constexpr unsigned in_and_out = 0x8040;  // The bits are DAZ and FTZ of MXCSR.
#pragma omp parallel
    _mm_setcsr(is_on ? _mm_getcsr() | in_and_out : _mm_getcsr() & ~in_and_out);
#endif
  }
};

}  // namespace twinkern::test
