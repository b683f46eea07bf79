// C = alpha A B + beta C in f32, column-major. Twin: kernels_cuda/sgemm.cu.

// As in BLAS, C is not read where beta is 0.
static inline void update(__global float* c, float sum, float alpha, float beta) {
  *c = beta == 0 ? alpha * sum : alpha * sum + beta * *c;
}

#if !TK_TUNED

__kernel void sgemm_naive(__global const float* a, __global const float* b, __global float* c,
                          int m, int n, int k, float alpha, float beta) {
  const int i = get_global_id(0);
  const int j = get_global_id(1);
  if (i >= m || j >= n) return;
  float sum = 0;
  for (int p = 0; p < k; ++p) sum += a[(size_t)p * m + i] * b[(size_t)j * k + p];
  update(&c[(size_t)j * m + i], sum, alpha, beta);
}

// A square block shares a tile of A and a tile of B.
__kernel void sgemm_tiles(__global const float* a, __global const float* b, __global float* c,
                          int m, int n, int k, float alpha, float beta) {
  __local float a_tile[TK_BLOCK][TK_BLOCK];
  __local float b_tile[TK_BLOCK][TK_BLOCK];
  const int x = get_local_id(0);
  const int y = get_local_id(1);
  const int i = get_global_id(0);
  const int j = get_global_id(1);
  float sum = 0;
  for (int first = 0; first < k; first += TK_BLOCK) {
    a_tile[y][x] = i < m && first + y < k ? a[(size_t)(first + y) * m + i] : 0;
    b_tile[y][x] = j < n && first + x < k ? b[(size_t)j * k + first + x] : 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int p = 0; p < TK_BLOCK; ++p) sum += a_tile[p][x] * b_tile[y][p];
    barrier(CLK_LOCAL_MEM_FENCE);
  }
  if (i < m && j < n) update(&c[(size_t)j * m + i], sum, alpha, beta);
}

#else

#define THREADS (TK_BLOCK * TK_BLOCK_Y)
#define TILE_M (TK_BLOCK * TK_ROWS)
#define TILE_N (TK_BLOCK_Y * TK_COLUMNS)
#define PATCH 64
#define TURNS ((PATCH * PATCH + THREADS - 1) / THREADS)
#define IS_IN_PATCH(at) (PATCH * PATCH % THREADS == 0 || at < PATCH * PATCH)

// Copies a matrix of `extent` lines of k values into panels of `width` lines, each `depth` deep and
// padded with zeros. A block of the product then reads two panels from end to end, in aligned
// vectors and with no test of a bound, whatever the sizes.
__kernel void sgemm_pack(__global const float* restrict from, __global float* restrict panels,
                         int extent, int k, int depth, int width, int lines_are_contiguous) {
  __local float patch[PATCH][PATCH + 1];
  const int thread = get_local_id(1) * TK_BLOCK + get_local_id(0);
  const int padded = (extent + width - 1) / width * width;
  // Neighbouring blocks read neighbouring patches.
  const int patches = ((lines_are_contiguous ? depth : padded) + PATCH - 1) / PATCH;
  const int along = (int)get_group_id(0) % patches * PATCH;
  const int across = (int)get_group_id(0) / patches * PATCH;
  const int first_line = lines_are_contiguous ? across : along;
  const int first_p = lines_are_contiguous ? along : across;
#pragma unroll 16
  for (int turn = 0; turn < TURNS; ++turn) {
    const uint at = turn * THREADS + thread;
    const int x = along + at % PATCH;
    const int y = across + at / PATCH;
    const int length = lines_are_contiguous ? k : extent;
    const int count = lines_are_contiguous ? extent : k;
    if (IS_IN_PATCH(at))
      patch[at / PATCH][at % PATCH] = x < length && y < count ? from[(size_t)y * length + x] : 0;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
#pragma unroll 16
  for (int turn = 0; turn < TURNS; ++turn) {
    const uint at = turn * THREADS + thread;
    const int line = first_line + at % PATCH;
    const int p = first_p + at / PATCH;
    if (IS_IN_PATCH(at) && line < padded && p < depth) {
      panels[((size_t)(line / width) * depth + p) * width + line % width] =
          lines_are_contiguous ? patch[at % PATCH][at / PATCH] : patch[at / PATCH][at % PATCH];
    }
  }
}

// From sm_80 on, a copy to shared memory runs by itself and passes through no register.
#if TK_CARD >= 80
static inline void copy(__local float4* to, __global const float4* from) {
  asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"((uint)(size_t)to), "l"(from)
               : "memory");
}
static inline void end_group() { asm volatile("cp.async.commit_group;" ::: "memory"); }
static inline void await_oldest_group() {
  asm volatile("cp.async.wait_group %0;" ::"n"(TK_STAGES - 2) : "memory");
}
#else
static inline void copy(__local float4* to, __global const float4* from) { *to = *from; }
static inline void end_group() {}
static inline void await_oldest_group() {}
#endif

// A slab is TK_DEPTH steps along k, and is counted in vectors.
#define A_SLAB (TK_DEPTH * TILE_M / 4)
#define B_SLAB (TK_DEPTH * TILE_N / 4)

static inline __attribute__((always_inline)) void fetch(__local float4* stage,
                                                        __global const float4* a,
                                                        __global const float4* b, int thread) {
#pragma unroll
  for (int at = 0; at < A_SLAB; at += THREADS) {
    if (at + THREADS <= A_SLAB || at + thread < A_SLAB) copy(stage + thread + at, a + at);
  }
#pragma unroll
  for (int at = 0; at < B_SLAB; at += THREADS) {
    if (at + THREADS <= B_SLAB || at + thread < B_SLAB) copy(stage + thread + A_SLAB + at, b + at);
  }
}

static inline __attribute__((always_inline)) void spread(float* to, float4 from) {
  to[0] = from.x;
  to[1] = from.y;
  to[2] = from.z;
  to[3] = from.w;
}

// A thread's rows and columns come in fours, a block's width of fours apart.
static inline __attribute__((always_inline)) void take(float* a, float* b,
                                                       __local const float4* stage, int p, int x,
                                                       int y) {
#pragma unroll
  for (int i = 0; i < TK_ROWS / 4; ++i)
    spread(a + 4 * i, stage[x + p * (TILE_M / 4) + i * TK_BLOCK]);
#pragma unroll
  for (int j = 0; j < TK_COLUMNS / 4; ++j)
    spread(b + 4 * j, stage[y + A_SLAB + p * (TILE_N / 4) + j * TK_BLOCK_Y]);
}

// Each thread keeps TK_ROWS by TK_COLUMNS sums in registers. While one slab is multiplied, the next
// ones arrive in shared memory; while one step is, the next one's values arrive in registers.
__kernel __attribute__((reqd_work_group_size(TK_BLOCK, TK_BLOCK_Y, 1))) void sgemm_panels(
    __global const float4* restrict a, __global const float4* restrict b,
    __global float* restrict c, int m, int n, int slabs, float alpha, float beta) {
  __local float4 stages[TK_STAGES][A_SLAB + B_SLAB];
  const int thread = get_local_id(1) * TK_BLOCK + get_local_id(0);
#if TK_BLOCK % 8 == 0 && TK_BLOCK_Y % 4 == 0
  // A warp is 8 by 4 threads, laid out so that neighbours share each load from shared memory.
  const int x = thread / 32 % (TK_BLOCK / 8) * 8 + thread / 2 % 8;
  const int y = thread / 32 / (TK_BLOCK / 8) * 4 + thread / 16 % 2 * 2 + thread % 2;
#else
  const int x = get_local_id(0);
  const int y = get_local_id(1);
#endif
  // Tiles are taken in bands of 8, so that the blocks that run together share panels in the cache.
  const int tiles_m = (m + TILE_M - 1) / TILE_M;
  const int tiles_n = (n + TILE_N - 1) / TILE_N;
  const int band = (int)get_group_id(0) / (8 * tiles_n);
  const int in_band = (int)get_group_id(0) % (8 * tiles_n);
  const int height = min(tiles_m - 8 * band, 8);
  const int tile_m = 8 * band + in_band % height;
  const int tile_n = in_band / height;
  a += (size_t)tile_m * slabs * A_SLAB + thread;
  b += (size_t)tile_n * slabs * B_SLAB + thread;

#pragma unroll
  for (int slab = 0; slab < TK_STAGES - 1; ++slab, a += A_SLAB, b += B_SLAB) {
    if (slab < slabs) fetch(stages[slab], a, b, thread);
    end_group();
  }
  await_oldest_group();
  barrier(CLK_LOCAL_MEM_FENCE);

  float sums[TK_COLUMNS][TK_ROWS] = {{0}};
  float a_values[2][TK_ROWS];
  float b_values[2][TK_COLUMNS];
  int reading = 0;
  int writing = TK_STAGES - 1;
  take(a_values[0], b_values[0], stages[0], 0, x, y);
#pragma unroll 1
  for (int left = slabs; left > 0; --left, a += A_SLAB, b += B_SLAB) {
    if (left >= TK_STAGES) fetch(stages[writing], a, b, thread);
    end_group();
#pragma unroll
    for (int p = 0; p < TK_DEPTH; ++p) {
      if (p == TK_DEPTH - 1) {
        await_oldest_group();
        barrier(CLK_LOCAL_MEM_FENCE);
        writing = reading;
        // After the last slab, the values taken ahead are its own once more.
        if (left > 1) reading = reading == TK_STAGES - 1 ? 0 : reading + 1;
      }
      take(a_values[(p + 1) % 2], b_values[(p + 1) % 2], stages[reading], (p + 1) % TK_DEPTH, x, y);
#pragma unroll
      for (int j = 0; j < TK_COLUMNS; ++j) {
#pragma unroll
        for (int step = 0; step < TK_ROWS; ++step) {
          // To and fro, so that each multiply-add shares an operand with the one before.
          const int i = j % 2 == 0 ? step : TK_ROWS - 1 - step;
          sums[j][i] += a_values[p % 2][i] * b_values[p % 2][j];
        }
      }
    }
  }

#pragma unroll
  for (int j = 0; j < TK_COLUMNS; ++j) {
    const int column = tile_n * TILE_N + 4 * (j / 4 * TK_BLOCK_Y + y) + j % 4;
#pragma unroll
    for (int i = 0; i < TK_ROWS; i += 4) {
      const int row = tile_m * TILE_M + i * TK_BLOCK + 4 * x;
      if (column >= n || row >= m) continue;
      __global float* const to = c + (size_t)column * m + row;
#pragma unroll
      for (int k = 0; k < 4; ++k) {
        if (row + k < m) update(to + k, sums[j][i + k], alpha, beta);
      }
    }
  }
}

#endif
