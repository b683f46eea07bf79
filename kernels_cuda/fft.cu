// Fourier transforms by Stockham's algorithm, which needs no reordering. Twin: kernels_cl/fft.cl.
//
// A pass works along one axis of 2^axis points, which lie `inner` values apart. The passes before
// it have made transforms of 2^done points, and it joins them into longer ones.

typedef TK_REAL real;
typedef TK_COMPLEX cplx;

__device__ __forceinline__ cplx of(real re, real im) {
  cplx z;
  z.x = re;
  z.y = im;
  return z;
}
__device__ __forceinline__ cplx plus(cplx a, cplx b) { return of(a.x + b.x, a.y + b.y); }
__device__ __forceinline__ cplx minus(cplx a, cplx b) { return of(a.x - b.x, a.y - b.y); }
__device__ __forceinline__ cplx times(cplx a, cplx b) {
  return of(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
}
__device__ __forceinline__ cplx conjugate(cplx z) { return of(z.x, -z.y); }

// The inverse is the forward transform, with the two parts swapped before and after.
__device__ __forceinline__ cplx oriented(cplx z) { return TK_INVERSE ? of(z.y, z.x) : z; }

// Gives exp(-2 pi i k / 2^bits). The table has each order up to 2^14 in full, and then the first
// 2^16 roots of the order 2^30.
__device__ __forceinline__ cplx root(const cplx* roots, unsigned k, int bits) {
  if (bits <= 14) return roots[(1 << bits) + k];
  const unsigned fine = k << (30 - bits);
  return times(roots[(1 << 14) + (fine >> 16)], roots[(2 << 14) + (fine & 0xffff)]);
}

// A row of 2 h reals is transformed as h complex values. This makes value k of its spectrum from
// their values k and h - k, and root k of the order 2 h.
__device__ __forceinline__ cplx unfolded(cplx a, cplx mirror, cplx w) {
  const cplx even = plus(a, conjugate(mirror));
  const cplx odd = times(minus(a, conjugate(mirror)), w);
  return of((even.x + odd.y) / 2, (even.y - odd.x) / 2);
}

// This is the inverse of `unfolded`.
__device__ __forceinline__ cplx folded(cplx a, cplx mirror, cplx w) {
  const cplx even = plus(a, conjugate(mirror));
  const cplx odd = times(minus(a, conjugate(mirror)), conjugate(w));
  return of(even.x - odd.y, even.y + odd.x);
}

#if TK_REAL_SIGNAL

// These two are for rows of 2^bits reals that no single pass takes whole.
extern "C" __global__ void fft_unfold(const cplx* in, cplx* out, const cplx* roots, unsigned count,
                                      int bits) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= count) return;
  const unsigned h = 1u << (bits - 1);
  const unsigned row = id / (h + 1);
  const unsigned k = id % (h + 1);
  out[id] = unfolded(in[row * h + (k & (h - 1))], in[row * h + ((h - k) & (h - 1))],
                     root(roots, k, bits));
}

extern "C" __global__ void fft_fold(const cplx* in, cplx* out, const cplx* roots, unsigned count,
                                    int bits) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= count) return;
  const unsigned h = 1u << (bits - 1);
  const unsigned row = id >> (bits - 1);
  const unsigned k = id & (h - 1);
  out[id] = folded(in[row * (h + 1) + k], in[row * (h + 1) + h - k], root(roots, k, bits));
}

#endif
#if !TK_TUNED

// Each thread does one butterfly, so each bit of the length takes a pass through global memory.
extern "C" __global__ void fft_radix2(const cplx* in, cplx* out, const cplx* roots, unsigned count,
                                      int axis, int done, unsigned inner) {
  const unsigned id = blockIdx.x * blockDim.x + threadIdx.x;
  if (id >= count) return;
  const unsigned h = 1u << (axis - 1);
  const unsigned j = id / inner & (h - 1);
  const unsigned k = j & ((1u << done) - 1);
  const unsigned start = (id / inner - j) * 2 * inner + id % inner;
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

// Gives z exp(-2 pi i k / 16), for k below 8.
__device__ __forceinline__ cplx turned(cplx z, int k) {
  const real cos_1 = (real)0.92387953251128675613;
  const real sin_1 = (real)0.38268343236508977173;
  const real cos_2 = (real)0.70710678118654752440;
  if (k >= 4) z = of(z.y, -z.x);
  if (k % 4 == 0) return z;
  if (k % 4 == 2) return of((z.x + z.y) * cos_2, (z.y - z.x) * cos_2);
  return times(z, k % 4 == 1 ? of(cos_1, -sin_1) : of(sin_1, -cos_1));
}

// The last turn may have fewer bits left. A thread then makes several transforms, interleaved.
__device__ __forceinline__ void transform(cplx* v, const cplx* roots, int t, int bits, int held,
                                          int turn) {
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

// Gives the place of v[i] in its column, since a turn leaves its results in bit-reversed order.
__device__ __forceinline__ int target(int i, int t, int bits, int held, int turn) {
  const int radix = bits - turn < held ? bits - turn : held;
  const int r = i >> (held - radix);
  const int reversed = ((r & 1) << 3 | (r & 2) << 1 | (r & 4) >> 1 | (r & 8) >> 3) >> (4 - radix);
  const int j = t + ((i - (r << (held - radix))) << (bits - held));
  const int k = j & ((1 << turn) - 1);
  return ((j - k) << radix) + k + (reversed << turn);
}

// The padding spreads a stride of 16 over the banks.
__device__ __forceinline__ int padded(int at) { return at + (at >> 4); }

// The real parts go first and the imaginary ones after, which halves the shared memory. A place is
// the thread's part plus the value's. These have no bit in common, so each is padded alone, and a
// thread's addresses differ by constants.
__device__ __forceinline__ void exchange(cplx* v, real* from, int t_from, real* to, int t_to,
                                         int bits, int held, int turn) {
  from += padded(target(0, t_from, bits, held, turn));
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held) from[padded(target(i, 0, bits, held, turn))] = v[i].x;
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held) v[i].x = (to + padded(t_to))[padded(i << (bits - held))];
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held) from[padded(target(i, 0, bits, held, turn))] = v[i].y;
  }
  __syncthreads();
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held) v[i].y = (to + padded(t_to))[padded(i << (bits - held))];
  }
}

// Takes all the turns. The thread has the points t_in + (i << (bits - held)) of the column `in` at
// first, and ends as thread t of the column `own`.
__device__ __forceinline__ void transform_column(cplx* v, const cplx* roots, real* in, int t_in,
                                                 real* own, int t, int bits, int held) {
  transform(v, roots, t_in, bits, held, 0);
#pragma unroll
  for (int turn = 1; turn < 4; ++turn) {
    if (bits <= turn * held) continue;
    if (turn > 1) __syncthreads();
    exchange(v, turn == 1 ? in : own, turn == 1 ? t_in : t, own, t, bits, held, (turn - 1) * held);
    transform(v, roots, t, bits, held, turn * held);
  }
}

__device__ __forceinline__ void complex_pass(const cplx* in, cplx* out, const cplx* roots,
                                             cplx* scratch, unsigned count, unsigned block,
                                             int bits, int held, int axis, int done,
                                             unsigned inner) {
  const unsigned threads = 1 << (bits - held);
  const unsigned columns = block / threads;
  const unsigned spacing = 1u << (axis - bits);
  const unsigned lane = threadIdx.x;
  const unsigned first = blockIdx.x * columns;

  // Neighbouring threads take neighbouring values: along a column if it is contiguous, else across.
  const bool reads_across = inner * spacing > 1;
  const int column_in = columns == 1 ? 0 : reads_across ? lane % columns : lane / threads;
  const int t_in = reads_across ? lane / columns : lane % threads;
  const bool writes_across = inner << done > 1;
  const int column = columns == 1 ? 0 : writes_across ? lane % columns : lane / threads;
  const int t = writes_across ? lane / columns : lane % threads;
  // A warp spans several columns, which the pitch keeps in different banks.
  const int pitch = padded(1 << bits) + (reads_across && columns < 32 ? 32 / columns : 1);

  // A column beyond the last repeats it, and is not stored.
  unsigned id = min(first + column_in, count - 1);
  unsigned j = id / inner % spacing;
  in += (((id / inner - j) << bits) + j + t_in * spacing) * inner + id % inner;
  cplx v[16];
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held) v[i] = oriented(in[i * threads * spacing * inner]);
  }
  if (done > 0) {
    const unsigned k = j & ((1u << done) - 1);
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
  real* const reals = (real*)scratch;
  transform_column(v, roots, reals + column_in * pitch, t_in, reals + column * pitch, t, bits,
                   held);

  id = first + column;
  if (id >= count) return;
  j = id / inner % spacing;
  const unsigned k = j & ((1u << done) - 1);
  out += (((id / inner - k) << bits) + k + ((unsigned)t << done)) * inner + id % inner;
  const int last_turn = (bits - 1) / held * held;
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held) out[(target(i, 0, bits, held, last_turn) << done) * inner] = oriented(v[i]);
  }
}

// In a spectrum of ny by nz rows, the mirror of the row (y, z) is (-y, -z). Rows are put in slots
// so that each even slot and the next hold such a pair, or two rows that are their own mirrors.
__device__ __forceinline__ unsigned row_in(unsigned slot, unsigned ny, unsigned nz) {
  const unsigned own = slot % (ny * nz);
  const bool is_mirror_plane = own < 2 * ny;
  const unsigned y = is_mirror_plane ? own % ny / 2 : own / 2 % ny;
  const unsigned z = is_mirror_plane ? own / ny * (nz / 2) : own / 2 / ny;
  if (own % 2 == 0) return slot - own + z * ny + y;
  return slot - own + -z % nz * ny + (is_mirror_plane && y == 0 ? ny / 2 : -y % ny);
}

// Folds or unfolds a row, of which thread t holds the values t + i * threads. Each needs the value
// of the partner's row that is as far from the end, where `end` stands after the last value. They
// pass through shared memory a half at a time, which is what fits it and the registers.
__device__ __forceinline__ void fold_row(cplx* v, cplx* end, const cplx* roots, cplx* scratch,
                                         int column, int partner, int t, int bits, int held) {
  const int threads = 1 << (bits - held);
  const int each = 1 << (held - 1);
  cplx* const own = scratch + column * (each + 1) * threads + t;
  const cplx* const opposite = scratch + partner * (each + 1) * threads + each * threads - t;
  // The roots of a thread's values are 32nds of a turn apart, so two loads give them all.
  const cplx two_roots[2] = {root(roots, t, bits + 1), root(roots, t + threads, bits + 1)};
  cplx mirror[16];
#pragma unroll
  for (int side = 0; side < 2; ++side) {
    if (side > 0) __syncthreads();
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      if (i < each) own[i * threads] = v[(1 - side) * each + i];
    }
    if (t == 0) own[each * threads] = side == 0 ? *end : v[each];
    __syncthreads();
#pragma unroll
    for (int i = 0; i < 8; ++i) {
      if (i < each) mirror[side * each + i] = opposite[-i * threads];
    }
  }
  if (!TK_INVERSE) *end = unfolded(v[0], mirror[0], of(-1, 0));
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i >= 1 << held) continue;
    const cplx w = turned(two_roots[(i << (4 - held)) % 2], (i << (4 - held)) / 2);
    v[i] = TK_INVERSE ? oriented(folded(v[i], mirror[i], w)) : unfolded(v[i], mirror[i], w);
  }
}

// This pass turns rows of 2^bits complex values into the spectra of as many pairs of reals, or
// back. A spectrum has one value more. The other axes are transformed while the rows are still
// complex values, since those passes are much faster where a row's length is a power of two.
__device__ __forceinline__ void real_pass(const cplx* in, cplx* out, const cplx* roots,
                                          cplx* scratch, unsigned count, unsigned block, int bits,
                                          int held, unsigned ny, unsigned nz) {
  const unsigned threads = 1 << (bits - held);
  const int column = threads == block ? 0 : threadIdx.x / threads;
  const int t = threadIdx.x % threads;
  const unsigned wanted = blockIdx.x * (block / threads) + column;
  const unsigned slot = min(wanted, count - 1);
  const int partner = column ^ (slot % (ny * nz) >= 2 * ny || slot % ny >= 2);
  const unsigned row = row_in(slot, ny, nz);
  in += (row << bits) + (TK_INVERSE ? row : 0) + t;
  out += (row << bits) + (TK_INVERSE ? 0 : row) + t;

  cplx v[16];
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held) v[i] = in[i * threads];
  }
  if (TK_INVERSE) {
    cplx end = in[(1 << bits) - t];
    fold_row(v, &end, roots, scratch, column, partner, t, bits, held);
    __syncthreads();
  }
  real* const own = (real*)scratch + column * (padded(1 << bits) + 1);
  transform_column(v, roots, own, t, own, t, bits, held);
  cplx ordered[16];
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held)
      ordered[target(i, 0, bits, held, (bits - 1) / held * held) / threads] = oriented(v[i]);
  }
  if (!TK_INVERSE) {
    cplx end = ordered[0];
    __syncthreads();
    fold_row(ordered, &end, roots, scratch, column, partner, t, bits, held);
    if (wanted < count && t == 0) out[1 << bits] = end;
  }
#pragma unroll
  for (int i = 0; i < 16; ++i) {
    if (i < 1 << held && wanted < count) out[i * threads] = ordered[i];
  }
}

// The host adds one of these to the end of this file for each pass.
#define FFT_PASS(name, block, call)                                                             \
  extern "C" __global__ void __launch_bounds__(block)                                           \
      name(const cplx* __restrict__ in, cplx* __restrict__ out, const cplx* __restrict__ roots, \
           unsigned count) {                                                                    \
    __shared__ cplx scratch[9 * block];                                                         \
    call;                                                                                       \
  }

#endif
