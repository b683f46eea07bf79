// The kernels that measure other kernels. Twin: kernels_cl/instruments.cl.

#if TK_HAS_CLOCK
__device__ inline unsigned long long now_ns() {
  unsigned long long time;
  asm volatile("mov.u64 %0, %%globaltimer;" : "=l"(time));
  return time;
}

__device__ inline unsigned now_cycles() {
  unsigned cycles;
  asm volatile("mov.u32 %0, %%clock;" : "=r"(cycles));
  return cycles;
}

__device__ inline unsigned long long all_cycles() {
  unsigned long long cycles;
  asm volatile("mov.u64 %0, %%clock64;" : "=l"(cycles));
  return cycles;
}

// Keeps the queue busy. A turn takes over a nanosecond, so counting them ends the wait even
// if the clock stands still, and never before it is due. That wait ends on a tick of the clock,
// so the hold's last 14 bits then count cycles, which puts later kernels anywhere within a tick.
extern "C" __global__ void tk_gate(unsigned long long hold_ns) {
  const unsigned long long start = now_ns();
  for (unsigned long long turn = 0; turn < hold_ns && now_ns() - start < hold_ns; ++turn) {
  }
  const unsigned first = now_cycles();
  for (int turn = 0; turn < 16384 && now_cycles() - first < (unsigned)hold_ns % 16384; ++turn) {
  }
}

// Gives the smallest of the clock's next 16 steps, or 0 if it stands still.
extern "C" __global__ void tk_tick(unsigned long long* tick_ns) {
  unsigned long long last = now_ns();
  unsigned long long least = 0;
  for (int turn = 0, steps = 0; turn < 1000000 && steps < 16; ++turn) {
    const unsigned long long step = now_ns() - last;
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
extern "C" __global__ void tk_watch(unsigned long long* seen, unsigned long long watch_ns,
                                    unsigned long long leap_ns) {
  const unsigned long long before = now_ns();
  unsigned long long start = before;
  for (int turn = 0; turn < 100000 && start == before; ++turn) start = now_ns();
  const unsigned long long first_cycle = all_cycles();
  unsigned long long last = start;
  unsigned long long lost_ns = 0;
  for (unsigned long long turn = 0; turn < watch_ns && last - start < watch_ns; ++turn) {
    const unsigned long long step = now_ns() - last;
    if (step > leap_ns) lost_ns += step;
    last += step;
  }
  seen[1] = all_cycles() - first_cycle;
  seen[0] = last - start;
  seen[2] = lost_ns;
}

// Each multiprocessor counts its own cycles, so a stamp also says which one it ran on.
extern "C" __global__ void tk_stamp(unsigned long long* stamps, int slot) {
  stamps[slot] = now_ns();
  stamps[2 + slot] = all_cycles();
  unsigned multiprocessor;
  asm volatile("mov.u32 %0, %%smid;" : "=r"(multiprocessor));
  stamps[4 + slot] = multiprocessor;
}
#endif

__device__ inline size_t global_x() { return (size_t)blockIdx.x * blockDim.x + threadIdx.x; }

extern "C" __global__ void tk_copy(uint4* __restrict__ to, const uint4* __restrict__ from) {
  to[global_x()] = from[global_x()];
}

// Pulls a buffer of zeros through the cache. The store never happens; it keeps the load alive.
extern "C" __global__ void tk_read(uint4* zeros) {
  const uint4 value = zeros[global_x()];
  if ((value.x | value.y | value.z | value.w) != 0) zeros[global_x()].x = 0;
}

// 64 multiply-adds a turn, in 16 independent chains.
#define FMA_KERNEL(name, real)                                                                     \
  extern "C" __global__ void name(real* out, real factor, int turns) {                             \
    real x[16];                                                                                    \
    _Pragma("unroll") for (int k = 0; k < 16; ++k) { x[k] = (real)(threadIdx.x + k); }             \
    for (int turn = 0; turn < turns; ++turn) {                                                     \
      _Pragma("unroll") for (int k = 0; k < 64; ++k) { x[k % 16] = x[k % 16] * factor + (real)1; } \
    }                                                                                              \
    real sum = 0;                                                                                  \
    _Pragma("unroll") for (int k = 0; k < 16; ++k) { sum += x[k]; }                                \
    out[global_x()] = sum;                                                                         \
  }

FMA_KERNEL(tk_fma_f32, float)
#if TK_HAS_F64
FMA_KERNEL(tk_fma_f64, double)
#endif
