// Fourier transforms by Stockham's algorithm, which needs no reordering. Twin: kernels_cuda/fft.cu.
//
// A pass works along one axis of 2^axis points, which lie `inner` values apart. The passes before
// it have made transforms of 2^done points, and it joins them into longer ones.

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
typedef TK_REAL real;
typedef TK_COMPLEX cplx;

static inline __attribute__((always_inline)) cplx of(real re, real im) {
  cplx z;
  z.x = re;
  z.y = im;
  return z;
}
static inline __attribute__((always_inline)) cplx plus(cplx a, cplx b) {
  return of(a.x + b.x, a.y + b.y);
}
static inline __attribute__((always_inline)) cplx minus(cplx a, cplx b) {
  return of(a.x - b.x, a.y - b.y);
}
static inline __attribute__((always_inline)) cplx times(cplx a, cplx b) {
  return of(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
static inline __attribute__((always_inline)) cplx conjugate(cplx z) { return of(z.x, -z.y); }

// The inverse is the forward transform, with the two parts swapped before and after.
static inline __attribute__((always_inline)) cplx oriented(cplx z) {
  return TK_INVERSE ? of(z.y, z.x) : z;
}

// exp(-2 pi i k / 2^bits). The table has each order up to 2^14 in full, and then the first 2^16
// roots of the order 2^30.
static inline __attribute__((always_inline)) cplx root(__global const cplx* roots, uint k,
                                                       int bits) {
  if (bits <= 14) return roots[(1 << bits) + k];
  const uint fine = k << (30 - bits);
  return times(roots[(1 << 14) + (fine >> 16)], roots[(2 << 14) + (fine & 0xffff)]);
}

// A row of 2 h reals is transformed as h complex values. This makes value k of its spectrum from
// their values k and h - k, and root k of the order 2 h.
static inline __attribute__((always_inline)) cplx unfolded(cplx a, cplx mirror, cplx w) {
  const cplx even = plus(a, conjugate(mirror));
  const cplx odd = times(minus(a, conjugate(mirror)), w);
  return of((even.x + odd.y) / 2, (even.y - odd.x) / 2);
}

// The way back.
static inline __attribute__((always_inline)) cplx folded(cplx a, cplx mirror, cplx w) {
  const cplx even = plus(a, conjugate(mirror));
  const cplx odd = times(minus(a, conjugate(mirror)), conjugate(w));
  return of(even.x - odd.y, even.y + odd.x);
}

#if TK_REAL_SIGNAL

// These two are for rows of 2^bits reals that no single pass takes whole.
__kernel void fft_unfold(__global const cplx* in, __global cplx* out, __global const cplx* roots,
                         uint count, int bits) {
  const uint id = get_global_id(0);
  if (id >= count) return;
  const uint h = 1u << (bits - 1);
  const uint row = id / (h + 1);
  const uint k = id % (h + 1);
  out[id] = unfolded(in[row * h + (k & (h - 1))], in[row * h + ((h - k) & (h - 1))],
                     root(roots, k, bits));
}

__kernel void fft_fold(__global const cplx* in, __global cplx* out, __global const cplx* roots,
                       uint count, int bits) {
  const uint id = get_global_id(0);
  if (id >= count) return;
  const uint h = 1u << (bits - 1);
  const uint row = id >> (bits - 1);
  const uint k = id & (h - 1);
  out[id] = folded(in[row * (h + 1) + k], in[row * (h + 1) + h - k], root(roots, k, bits));
}

#endif
#if !TK_TUNED

// One thread a butterfly, and one pass through global memory for each bit of the length.
__kernel void fft_radix2(__global const cplx* in, __global cplx* out, __global const cplx* roots,
                         uint count, int axis, int done, uint inner) {
  const uint id = get_global_id(0);
  if (id >= count) return;
  const uint h = 1u << (axis - 1);
  const uint j = id / inner & (h - 1);
  const uint k = j & ((1u << done) - 1);
  const uint start = (id / inner - j) * 2 * inner + id % inner;
  const cplx a = oriented(in[start + j * inner]);
  const cplx b = times(oriented(in[start + (j + h) * inner]), root(roots, k, done + 1));
  out[start + (2 * j - k) * inner] = oriented(plus(a, b));
  out[start + (2 * j - k + (1u << done)) * inner] = oriented(minus(a, b));
}

#else

// Here a pass makes transforms of 2^bits points inside a block. Each is a column, and its threads
// hold 2^held points each, 16 at most. They take turns: a transform in registers, of the bits from
// `turn` on, and an exchange through shared memory. All these numbers are constants, so every loop
// and test below is gone once it is inlined.

// z exp(-2 pi i k / 16), for k below 8.
static inline __attribute__((always_inline)) cplx turned(cplx z, int k) {
  const real cos_1 = (real)0.92387953251128675613;
  const real sin_1 = (real)0.38268343236508977173;
  const real cos_2 = (real)0.70710678118654752440;
  if (k >= 4) z = of(z.y, -z.x);
  if (k % 4 == 0) return z;
  if (k % 4 == 2) return of((z.x + z.y) * cos_2, (z.y - z.x) * cos_2);
  return times(z, k % 4 == 1 ? of(cos_1, -sin_1) : of(sin_1, -cos_1));
}

// The last turn may have fewer bits left. A thread then makes several transforms, interleaved.
static inline __attribute__((always_inline)) void transform(cplx* v, __global const cplx* roots,
                                                            int t, int bits, int held, int turn) {
  const int radix = bits - turn < held ? bits - turn : held;
  const int ways = 1 << (held - radix);
  cplx w[16];
#pragma unroll
  for (int i = 1; i < 16; ++i) {
    const int r = i / ways;
    if (turn == 0 || r == 0 || i >= 1 << held) continue;
    // Powers of two of the twiddle are read, and the others are products of those.
    const int k = (t + (i % ways << (bits - held))) & ((1 << turn) - 1);
    const int low = r & -r;
    w[i] = r == low ? roots[(1 << (turn + radix)) / r + k]
                    : times(w[i - low * ways], w[i % ways + low * ways]);
    v[i] = times(v[i], w[i]);
  }
#pragma unroll
  for (int step = 0; step < 64; ++step) {
    const int gap = 8 >> step / 16;
    const int i = step % 16;
    if (gap < ways || (i & gap) != 0 || i + gap >= 1 << held) continue;
    const cplx difference = minus(v[i], v[i + gap]);
    v[i] = plus(v[i], v[i + gap]);
    v[i + gap] = turned(difference, i % gap / ways * ways * 8 / gap);
  }
}

// Where in its column v[i] belongs after that turn, which leaves its results in bit-reversed order.
static inline __attribute__((always_inline)) int target(int i, int t, int bits, int held,
                                                        int turn) {
  const int radix = bits - turn < held ? bits - turn : held;
  const int r = i >> (held - radix);
  const int reversed = ((r & 1) << 3 | (r & 2) << 1 | (r & 4) >> 1 | (r & 8) >> 3) >> (4 - radix);
  const int j = t + ((i - (r << (held - radix))) << (bits - held));
  const int k = j & ((1 << turn) - 1);
  return ((j - k) << radix) + k + (reversed << turn);
}

// The padding spreads a stride of 16 over the banks.
static inline __attribute__((always_inline)) int padded(int at) { return at + (at >> 4); }
#define SCRATCH (18 * TK_BLOCK)

// The real parts go first and the imaginary ones after, which halves the shared memory. A place is
// the thread's part plus the value's. These have no bit in common, so each is padded alone, and a
// thread's addresses differ by constants. A `mirror` also gets the values counted from the far end.
static inline __attribute__((always_inline)) void exchange(cplx* v, cplx* mirror,
                                                           __local real* from, int t_from,
                                                           __local real* to, int t_to, int bits,
                                                           int held, int turn) {
  from += padded(target(0, t_from, bits, held, turn));
  if (turn > 0) barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held) from[padded(target(i, 0, bits, held, turn))] = v[i].x;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i >= 1 << held) continue;
    v[i].x = (to + padded(t_to))[padded(i << (bits - held))];
    if (mirror) mirror[i].x = to[padded(-(t_to + (i << (bits - held))) & ((1 << bits) - 1))];
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held) from[padded(target(i, 0, bits, held, turn))] = v[i].y;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i >= 1 << held) continue;
    v[i].y = (to + padded(t_to))[padded(i << (bits - held))];
    if (mirror) mirror[i].y = to[padded(-(t_to + (i << (bits - held))) & ((1 << bits) - 1))];
  }
}

static inline __attribute__((always_inline)) void pass(__global const cplx* in, __global cplx* out,
                                                       __global const cplx* roots,
                                                       __local real* scratch, uint count, int axis,
                                                       int done, uint inner, int bits, int held,
                                                       bool is_real_row) {
  const uint threads = 1 << (bits - held);
  const uint columns = TK_BLOCK / threads;
  const uint spacing = 1u << (axis - bits);
  const int pitch = padded(1 << bits) + 1;
  const uint lane = get_local_id(0);
  const uint first = (uint)get_group_id(0) * columns;

  // Neighbouring threads take neighbouring values: along a column if it is contiguous, else across.
  const bool reads_across = inner * spacing > 1;
  const int column_in = columns == 1 ? 0 : reads_across ? lane % columns : lane / threads;
  const int t_in = reads_across ? lane / columns : lane % threads;
  const bool writes_across = inner << done > 1;
  const int column = columns == 1 ? 0 : writes_across ? lane % columns : lane / threads;
  const int t = writes_across ? lane / columns : lane % threads;

  // A column beyond the last repeats it, and is not stored.
  uint id = min(first + column_in, count - 1);
  uint j = id / inner % spacing;
  in += (((id / inner - j) << bits) + j + t_in * spacing) * inner + id % inner;
  // The spectrum of a real row has one value more.
  const bool folds = is_real_row && TK_INVERSE;
  if (folds) in += id;
  cplx v[16];
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i >= 1 << held) continue;
    v[i] = in[i * threads * spacing * inner];
    if (folds) {
      const int k = t_in + i * threads;
      v[i] = folded(v[i], in[(1 << bits) - k - t_in], root(roots, k, bits + 1));
    }
    v[i] = oriented(v[i]);
  }
  if (done > 0) {
    const uint k = j & ((1u << done) - 1);
    cplx w[16];
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      if (i >= 1 << held) continue;
      const int low = i & -i;
      w[i] = i == 0 ? root(roots, k * t_in, done + bits)
                    : times(w[i - low], root(roots, k * threads * low, done + bits));
      v[i] = times(v[i], w[i]);
    }
  }

  __local real* const own = scratch + column * pitch;
  transform(v, roots, t_in, bits, held, 0);
  if (bits > held) {
    exchange(v, 0, scratch + column_in * pitch, t_in, own, t, bits, held, 0);
    transform(v, roots, t, bits, held, held);
  }
  if (bits > 2 * held) {
    exchange(v, 0, own, t, own, t, bits, held, held);
    transform(v, roots, t, bits, held, 2 * held);
  }
  if (bits > 3 * held) {
    exchange(v, 0, own, t, own, t, bits, held, 2 * held);
    transform(v, roots, t, bits, held, 3 * held);
  }

  id = first + column;
  const int last_turn = (bits - 1) / held * held;
  if (is_real_row && !TK_INVERSE) {
    cplx mirror[16];
    exchange(v, mirror, own, t, own, t, bits, held, last_turn);
    if (id >= count) return;
    out += (id << bits) + id;
#pragma unroll
    for (int i = 0; i < 16; ++i) {
      const int k = t + i * threads;
      if (i < 1 << held) out[k] = unfolded(v[i], mirror[i], root(roots, k, bits + 1));
    }
    if (t == 0) out[1 << bits] = of(v[0].x - v[0].y, 0);
    return;
  }
  if (id >= count) return;
  j = id / inner % spacing;
  const uint k = j & ((1u << done) - 1);
  out += (((id / inner - k) << bits) + k + ((uint)t << done)) * inner + id % inner;
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held) out[(target(i, 0, bits, held, last_turn) << done) * inner] = oriented(v[i]);
  }
}

// The host adds one of these to the end of this file for each pass.
#define FFT_PASS(name, axis, done, inner, bits, held, is_real_row)                    \
  __kernel __attribute__((reqd_work_group_size(TK_BLOCK, 1, 1))) void name(           \
      __global const cplx* restrict in, __global cplx* restrict out,                  \
      __global const cplx* restrict roots, uint count) {                              \
    __local real scratch[SCRATCH];                                                    \
    pass(in, out, roots, scratch, count, axis, done, inner, bits, held, is_real_row); \
  }

#endif
FFT_PASS(fft_pass_1, 11, 0, 1u, 11, 4, true)
