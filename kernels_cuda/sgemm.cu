// C = alpha A B + beta C in f32, column-major. Twin: kernels_cl/sgemm.cl.

// As in BLAS, C is not read where beta is 0.
__device__ inline void update(float* c, float sum, float alpha, float beta) {
  *c = beta == 0 ? alpha * sum : alpha * sum + beta * *c;
}

#if !TK_TUNED

extern "C" __global__ void sgemm_naive(const float* a, const float* b, float* c, int m, int n,
                                       int k, float alpha, float beta) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int j = blockIdx.y * blockDim.y + threadIdx.y;
  if (i >= m || j >= n) return;
  float sum = 0;
  for (int p = 0; p < k; ++p) sum += a[(size_t)p * m + i] * b[(size_t)j * k + p];
  update(&c[(size_t)j * m + i], sum, alpha, beta);
}

// A square block shares a tile of A and a tile of B.
extern "C" __global__ void sgemm_tiles(const float* a, const float* b, float* c, int m, int n,
                                       int k, float alpha, float beta) {
  __shared__ float a_tile[TK_BLOCK][TK_BLOCK];
  __shared__ float b_tile[TK_BLOCK][TK_BLOCK];
  const int x = threadIdx.x;
  const int y = threadIdx.y;
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  const int j = blockIdx.y * blockDim.y + threadIdx.y;
  float sum = 0;
  for (int first = 0; first < k; first += TK_BLOCK) {
    a_tile[y][x] = i < m && first + y < k ? a[(size_t)(first + y) * m + i] : 0;
    b_tile[y][x] = j < n && first + x < k ? b[(size_t)j * k + first + x] : 0;
    __syncthreads();
    for (int p = 0; p < TK_BLOCK; ++p) sum += a_tile[p][x] * b_tile[y][p];
    __syncthreads();
  }
  if (i < m && j < n) update(&c[(size_t)j * m + i], sum, alpha, beta);
}

#else

// A block computes one tile of C. Its threads form TK_SLICES groups, which each cover the whole
// tile and share out the steps along k, so that a small tile still keeps a multiprocessor busy.
#define THREADS (TK_BLOCK * TK_BLOCK_Y)
#define GROUP (THREADS / TK_SLICES)
#define GROUP_Y (TK_BLOCK_Y / TK_SLICES)
#define TILE_M (TK_BLOCK * TK_ROWS)
#define TILE_N (GROUP_Y * TK_COLUMNS)
#define TILE (TILE_M * TILE_N)

// A slab is SLAB steps along k. In shared memory it has a row for each step, first of A and then of
// B. The padding lets a transposing copy write to all banks at once.
#define SLAB (TK_DEPTH * TK_SLICES)
#define A_PITCH (TILE_M + TK_PADDING)
#define B_PITCH (TILE_N + TK_PADDING)
#define STAGE (SLAB * (A_PITCH + B_PITCH))
#define MOST(a, b) ((a) > (b) ? (a) : (b))
#define SHARED MOST(TK_STAGES* STAGE, (TK_SLICES - 1) * TILE)

// From sm_80 on, a copy to shared memory runs by itself and passes through no register. It is
// predicated, since a branch would keep ptxas from mixing it with the arithmetic.
#if __CUDA_ARCH__ >= 800
#define COPY(instruction)                                              \
  asm volatile("{ .reg .pred p; setp.ne.b32 p, %2, 0; @p " instruction \
               "; }" ::"r"((unsigned)__cvta_generic_to_shared(to)),    \
               "l"(from), "r"((int)is_wanted)                          \
               : "memory")
__device__ inline void copy(float* to, const float* from, int count, bool is_wanted) {
  if (count == 4) COPY("cp.async.cg.shared.global [%0], [%1], 16");
  if (count == 1) COPY("cp.async.ca.shared.global [%0], [%1], 4");
}
__device__ inline void end_group() { asm volatile("cp.async.commit_group;" ::: "memory"); }
__device__ inline void await_oldest_group() {
  asm volatile("cp.async.wait_group %0;" ::"n"(TK_STAGES - 2) : "memory");
}
#else
__device__ inline void copy(float* to, const float* from, int count, bool is_wanted) {
  if (count == 4 && is_wanted) *(float4*)to = *(const float4*)from;
  if (count == 1 && is_wanted) *to = *from;
}
__device__ inline void end_group() {}
__device__ inline void await_oldest_group() {}
#endif

// An operand has lines of k values: the rows of A, or the columns of B. Its layout tells which way
// memory is contiguous, and must match `Layout` in workloads/dense/gemm_tiling.hpp.
enum { ALONG_K, ACROSS, ACROSS_IN_FOURS };
#define UNIT(layout) ((layout) == ACROSS_IN_FOURS ? 4 : 1)
#define COPIES(layout, width) (SLAB * (width) / UNIT(layout))
#define TURNS(layout, width) ((COPIES(layout, width) + THREADS - 1) / THREADS)
#define MOST_TURNS MOST(TURNS(TK_A_LAYOUT, TILE_M), TURNS(TK_B_LAYOUT, TILE_N))
#define RUN (SLAB < 8 ? SLAB : 8)

// These give the line and the step of a slab's copy number `at`. Neighbouring threads read
// neighbouring values.
__device__ __forceinline__ int line_of(unsigned at, int layout, int width) {
  return layout == ALONG_K ? at / RUN % width : at * UNIT(layout) % width;
}
__device__ __forceinline__ int step_of(unsigned at, int layout, int width) {
  return layout == ALONG_K ? at / (RUN * width) * RUN + at % RUN : at * UNIT(layout) / width;
}
__device__ __forceinline__ int place_of(unsigned at, int layout, int width) {
  return step_of(at, layout, width) * (width + TK_PADDING) + line_of(at, layout, width);
}

// A Reader holds the source of each copy that a thread makes of a slab.
typedef struct {
  const float* from[MOST_TURNS];
  size_t stride;
} Reader;

// Starts on the slab whose first step is `first_p`, and copies it. Steps before 0 become zeros, and
// lines past the last repeat it, so no later slab needs a test of a bound.
__device__ __forceinline__ void start_reading(Reader* reader, float* to, const float* matrix,
                                              int lines, int k, int first_line, int first_p,
                                              unsigned thread, int layout, int width) {
  reader->stride = layout == ALONG_K ? SLAB : (size_t)SLAB * lines;
#pragma unroll
  for (int turn = 0; turn < TURNS(layout, width); ++turn) {
    const unsigned at = turn * THREADS + thread;
    const long long line = min(first_line + line_of(at, layout, width), lines - UNIT(layout));
    const long long p = first_p + step_of(at, layout, width);
    const float* from = matrix + (layout == ALONG_K ? line * k + p : p * lines + line);
    reader->from[turn] = from + reader->stride;
    if (at >= COPIES(layout, width)) continue;
    copy(to + place_of(at, layout, width), from, UNIT(layout), p >= 0);
    for (int i = 0; i < UNIT(layout) && p < 0; ++i) to[place_of(at, layout, width) + i] = 0;
  }
}

// Makes the copies of the next slab that fall to this one of `parts`.
__device__ __forceinline__ void read_part(Reader* reader, float* to, bool is_wanted, int part,
                                          int parts, unsigned thread, int layout, int width) {
#pragma unroll
  for (int turn = 0; turn < TURNS(layout, width); ++turn) {
    if (turn * parts / TURNS(layout, width) != part) continue;
    const unsigned first = turn * THREADS;
    // With powers of two, a thread's places differ by constants, which take no registers.
    const int place = (THREADS & (THREADS - 1)) == 0
                          ? place_of(thread, layout, width) + place_of(first, layout, width)
                          : place_of(first + thread, layout, width);
    const bool is_in_slab =
        first + THREADS <= COPIES(layout, width) || first + thread < COPIES(layout, width);
    copy(to + place, reader->from[turn], UNIT(layout), is_wanted && is_in_slab);
    reader->from[turn] += reader->stride;
  }
}

// A thread's rows and columns come in fours, which lie `apart` fours from each other.
__device__ __forceinline__ void take(float* to, const float* from, int count, int apart) {
#pragma unroll
  for (int i = 0; i < count; i += 4) {
    const float4 four = *(const float4*)(from + i * apart);
    to[i] = four.x;
    to[i + 1] = four.y;
    to[i + 2] = four.z;
    to[i + 3] = four.w;
  }
}

// The main loop counts its stages in bytes. In floats, the compilers work out every address anew.
#define LAST_STAGE ((TK_STAGES - 1) * STAGE * 4)
__device__ __forceinline__ float* moved(float* place, int bytes) {
  return (float*)((char*)place + bytes);
}

// Tiles are numbered in bands of 8, so that the blocks that run together share lines in the cache.
__device__ __forceinline__ int2 corner_of(int tile, int m, int n) {
  const int tiles_m = (m + TILE_M - 1) / TILE_M;
  const int in_band = 8 * ((n + TILE_N - 1) / TILE_N);
  const int height = min(tiles_m - tile / in_band * 8, 8);
  const int2 corner = {(tile / in_band * 8 + tile % in_band % height) * TILE_M,
                       tile % in_band / height * TILE_N};
  return corner;
}

// Updates the rows from `row` to `row + 3` of one column, as far as they exist.
__device__ __forceinline__ void update_four(float* c, int m, int n, int row, int column,
                                            const float* sums, float alpha, float beta) {
  if (row >= m || column >= n) return;
  c += (size_t)column * m + row;
  if (m % 4 == 0 && beta == 0) {
    *(float4*)c = make_float4(alpha * sums[0], alpha * sums[1], alpha * sums[2], alpha * sums[3]);
    return;
  }
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    if (row + i < m) update(c + i, sums[i], alpha, beta);
  }
}

// Adds the other groups' sums to those of the first.
__device__ __forceinline__ void gather_slices(float sums[TK_COLUMNS][TK_ROWS], float* shared,
                                              int slice, int member) {
  __syncthreads();
  if (slice > 0) {
#pragma unroll
    for (int at = 0; at < TK_COLUMNS * TK_ROWS; ++at)
      shared[(slice - 1) * TILE + at * GROUP + member] = sums[at / TK_ROWS][at % TK_ROWS];
  }
  __syncthreads();
  for (int other = 0; other < TK_SLICES - 1 && slice == 0; ++other) {
#pragma unroll
    for (int at = 0; at < TK_COLUMNS * TK_ROWS; ++at)
      sums[at / TK_ROWS][at % TK_ROWS] += shared[other * TILE + at * GROUP + member];
  }
}

// Each thread keeps TK_ROWS by TK_COLUMNS sums in registers. While one slab is multiplied, the next
// ones arrive in shared memory; while one step is, the next one's values arrive in registers.
//
// A launch takes the tiles from `first_tile` on. Where they are too few to fill the device, each is
// cut along k into several `pieces`, whose sums go to `partial` for sgemm_join.
//
// The bounds let a block have all of a multiprocessor's registers, since ptxas otherwise saves some
// by loading each value just before its use.
extern "C" __global__ void __launch_bounds__(THREADS, 1)
    sgemm_product(const float* __restrict__ a, const float* __restrict__ b, float* c,
                  float* partial, int m, int n, int k, int first_tile, int pieces, float alpha,
                  float beta) {
  __shared__ float4 shared_fours[SHARED / 4];
  float* const shared = (float*)shared_fours;
  // The remainder changes nothing, but tells the compiler the range.
  const unsigned thread = (threadIdx.y * TK_BLOCK + threadIdx.x) % THREADS;
  const int slice = thread / GROUP;
  const unsigned member = thread % GROUP;
#if TK_BLOCK % 8 == 0 && GROUP_Y % 4 == 0
  // A warp is 8 by 4 threads, laid out so that neighbours share each load from shared memory.
  const int x = member / 32 % (TK_BLOCK / 8) * 8 + member / 2 % 8;
  const int y = member / 32 / (TK_BLOCK / 8) * 4 + member / 16 % 2 * 2 + member % 2;
#else
  const int x = member % TK_BLOCK;
  const int y = member / TK_BLOCK;
#endif
  const int block = blockIdx.x;
  const int2 corner = corner_of(first_tile + block / pieces, m, n);
  const int all_slabs = max((k + SLAB - 1) / SLAB, 1);
  const int each = (all_slabs + pieces - 1) / pieces;
  const int first_slab = block % pieces * each;
  const int slabs = min(each, all_slabs - first_slab);
  const int first_p = k - (all_slabs - first_slab) * SLAB;

  Reader a_reader;
  Reader b_reader;
  float* const b_shared = shared + SLAB * A_PITCH;
  start_reading(&a_reader, shared, a, m, k, corner.x, first_p, thread, TK_A_LAYOUT, TILE_M);
  start_reading(&b_reader, b_shared, b, n, k, corner.y, first_p, thread, TK_B_LAYOUT, TILE_N);
  end_group();
#pragma unroll
  for (int slab = 1; slab < TK_STAGES - 1; ++slab) {
    read_part(&a_reader, shared + slab * STAGE, slab < slabs, 0, 1, thread, TK_A_LAYOUT, TILE_M);
    read_part(&b_reader, b_shared + slab * STAGE, slab < slabs, 0, 1, thread, TK_B_LAYOUT, TILE_N);
    end_group();
  }
  await_oldest_group();
  __syncthreads();

  float* const own_a = shared + slice * TK_DEPTH * A_PITCH + 4 * x;
  float* const own_b = b_shared + slice * TK_DEPTH * B_PITCH + 4 * y;
  float sums[TK_COLUMNS][TK_ROWS] = {{0}};
  float a_values[2][TK_ROWS];
  float b_values[2][TK_COLUMNS];
  int reading = 0;
  int writing = LAST_STAGE;
  take(a_values[0], own_a, TK_ROWS, TK_BLOCK);
  take(b_values[0], own_b, TK_COLUMNS, GROUP_Y);
#pragma unroll 1
  for (int left = slabs; left > 0; --left) {
#pragma unroll
    for (int p = 0; p < TK_DEPTH; ++p) {
      if (p == TK_DEPTH - 1) {
        end_group();
        await_oldest_group();
        __syncthreads();
        writing = reading;
        // After the last slab, the values taken ahead are its own once more.
        if (left > 1) reading = reading == LAST_STAGE ? 0 : reading + STAGE * 4;
      }
      const int next = (p + 1) % TK_DEPTH;
      take(a_values[next % 2], moved(own_a + next * A_PITCH, reading), TK_ROWS, TK_BLOCK);
      take(b_values[next % 2], moved(own_b + next * B_PITCH, reading), TK_COLUMNS, GROUP_Y);
      // The copies are spread over all steps but the last, since a burst would hold up the loads.
      read_part(&a_reader, moved(shared, writing), left >= TK_STAGES, p, TK_DEPTH - 1, thread,
                TK_A_LAYOUT, TILE_M);
      read_part(&b_reader, moved(b_shared, writing), left >= TK_STAGES, p, TK_DEPTH - 1, thread,
                TK_B_LAYOUT, TILE_N);
#pragma unroll
      for (int i = 0; i < TK_ROWS; ++i) {
#pragma unroll
        for (int step = 0; step < TK_COLUMNS; ++step) {
          // The order turns at each row, so that each multiply-add shares an operand with the last.
          const int j = i % 2 == 0 ? step : TK_COLUMNS - 1 - step;
          sums[j][i] += a_values[p % 2][i] * b_values[p % 2][j];
        }
      }
    }
  }

  if (TK_SLICES > 1) gather_slices(sums, shared, slice, member);
  if (slice > 0) return;
#pragma unroll
  for (int j = 0; j < TK_COLUMNS; ++j) {
#pragma unroll
    for (int i = 0; i < TK_ROWS; i += 4) {
      const int row = i * TK_BLOCK + 4 * x;
      const int column = 4 * (j / 4 * GROUP_Y + y) + j % 4;
      if (pieces == 1) {
        update_four(c, m, n, corner.x + row, corner.y + column, sums[j] + i, alpha, beta);
      } else {
        update_four(partial + (size_t)block * TILE, TILE_M, TILE_N, row, column, sums[j] + i, 1, 0);
      }
    }
  }
}

// Adds up the pieces of the tiles that were cut, four rows a thread. The grid's y is the tile.
extern "C" __global__ void sgemm_join(const float4* __restrict__ partial, float* __restrict__ c,
                                      int m, int n, int first_tile, int pieces, float alpha,
                                      float beta) {
  const int at = (int)blockIdx.x * THREADS + (int)threadIdx.y * TK_BLOCK + (int)threadIdx.x;
  if (at >= TILE / 4) return;
  const int tile = blockIdx.y;
  float sums[4] = {0};
#pragma unroll 8
  for (int piece = 0; piece < pieces; ++piece) {
    const float4 part = partial[(size_t)(tile * pieces + piece) * (TILE / 4) + at];
    sums[0] += part.x;
    sums[1] += part.y;
    sums[2] += part.z;
    sums[3] += part.w;
  }
  const int2 corner = corner_of(first_tile + tile, m, n);
  update_four(c, m, n, corner.x + 4 * at % TILE_M, corner.y + 4 * at / TILE_M, sums, alpha, beta);
}

#endif
