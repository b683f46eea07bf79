// The kernels that measure other kernels. Twin: kernels_cuda/instruments.cu.

#if TK_HAS_CLOCK
static inline ulong now_ns(void) {
  ulong time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

static inline uint now_cycles(void) {
  uint cycles;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles));
  return cycles;
}

static inline ulong all_cycles(void) {
  ulong cycles;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles));
  return cycles;
}

// Keeps the queue busy. A turn takes over a nanosecond, so counting them ends the wait even
// if the clock stands still, and never before it is due. That wait ends on a tick of the clock,
// so the hold's last 14 bits then count cycles, which puts later kernels anywhere within a tick.
__kernel void tk_gate(ulong hold_ns) {
  const ulong start = now_ns();
  for (ulong turn = 0; turn < hold_ns && now_ns() - start < hold_ns; ++turn) {
  }
  const uint first = now_cycles();
  for (int turn = 0; turn < 16384 && now_cycles() - first < (uint)hold_ns % 16384; ++turn) {
  }
}

// Gives the smallest of the clock's next 16 steps, or 0 if it stands still.
__kernel void tk_tick(__global ulong* tick_ns) {
  ulong last = now_ns();
  ulong least = 0;
  for (int turn = 0, steps = 0; turn < 1000000 && steps < 16; ++turn) {
    const ulong step = now_ns() - last;
    if (step == 0) continue;
    if (least == 0 || step < least) least = step;
    last += step;
    ++steps;
  }
  *tick_ns = least;
}

// Finds the time for which the card worked for another program, as leaps in the clock's readings.
// It begins on a tick and ends on one, so that cycles over time give the SM clock however coarse
// the ticks are. Counting the turns ends both waits even if the clock stands still.
__kernel void tk_watch(__global ulong* seen, ulong watch_ns, ulong leap_ns) {
  const ulong before = now_ns();
  ulong start = before;
  for (int turn = 0; turn < 100000 && start == before; ++turn) start = now_ns();
  const ulong first_cycle = all_cycles();
  ulong last = start;
  ulong lost_ns = 0;
  for (ulong turn = 0; turn < watch_ns && last - start < watch_ns; ++turn) {
    const ulong step = now_ns() - last;
    if (step > leap_ns) lost_ns += step;
    last += step;
  }
  seen[1] = all_cycles() - first_cycle;
  seen[0] = last - start;
  seen[2] = lost_ns;
}

// Each multiprocessor counts its own cycles, so a stamp also says which one it ran on.
__kernel void tk_stamp(__global ulong* stamps, int slot) {
  stamps[slot] = now_ns();
  stamps[2 + slot] = all_cycles();
  uint multiprocessor;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
  stamps[4 + slot] = multiprocessor;
}
#endif

static inline size_t global_x(void) { return get_global_id(0); }

__kernel void tk_copy(__global uint4* restrict to, __global const uint4* restrict from) {
  to[global_x()] = from[global_x()];
}

// Pulls a buffer of zeros through the cache. The store never happens; it keeps the load alive.
__kernel void tk_read(__global uint4* zeros) {
  const uint4 value = zeros[global_x()];
  if ((value.x | value.y | value.z | value.w) != 0) zeros[global_x()].x = 0;
}

// 64 multiply-adds a turn, in 16 independent chains.
#define FMA_KERNEL(name, real)                                                                     \
  __kernel void name(__global real* out, real factor, int turns) {                                 \
    real x[16];                                                                                    \
    _Pragma("unroll") for (int k = 0; k < 16; ++k) { x[k] = (real)(get_local_id(0) + k); }         \
    for (int turn = 0; turn < turns; ++turn) {                                                     \
      _Pragma("unroll") for (int k = 0; k < 64; ++k) { x[k % 16] = x[k % 16] * factor + (real)1; } \
    }                                                                                              \
    real sum = 0;                                                                                  \
    _Pragma("unroll") for (int k = 0; k < 16; ++k) { sum += x[k]; }                                \
    out[global_x()] = sum;                                                                         \
  }

FMA_KERNEL(tk_fma_f32, float)
#if TK_HAS_F64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
FMA_KERNEL(tk_fma_f64, double)
#endif
