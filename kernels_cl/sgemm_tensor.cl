// C = alpha A B + beta C in f32, on tensor cores. Twin: kernels_cuda/sgemm_tensor.cu.
//
// An f32 value is the sum of three bf16 parts, each 2^-8 of the one before or less. Of the nine
// products of two values' parts, the six largest are within an f32's rounding of the whole.

#define THREADS 128
#define TILE 128
#define PARTS 3
// A fragment is 16 lines by 16 steps along k, as the 32 threads of a warp hold it for `mma`. A line
// is a row of A or a column of B. A slab is a tile's fragments for 16 steps.
#define SLAB (TILE / 16 * PARTS * 32)

// Rounds two values to bf16, and leaves in them what the rounding lost.
static inline uint take_part(float* pair) {
  uint both;
  asm("cvt.rn.bf16x2.f32 %0, %1, %2;" : "=r"(both) : "f"(pair[1]), "f"(pair[0]));
  pair[0] -= as_float(both << 16);
  pair[1] -= as_float(both & 0xffff0000u);
  return both;
}

// Writes a matrix as slabs, padded with zeros. A block writes one slab, and a warp two fragments.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void sgemm_split(
    __global const float* restrict matrix, __global uint4* restrict slabs, int lines, int k,
    int is_b) {
  const int lane = get_local_id(0) % 32;
  const uint depth = (k + 15) / 16;
  const int first_p = (uint)get_group_id(0) % depth * 16 + lane % 4 * 4;
#pragma unroll
  for (int turn = 0; turn < 2; ++turn) {
    const int fragment = (int)get_local_id(0) / 32 * 2 + turn;
    const int first_line = (uint)get_group_id(0) / depth * TILE + fragment * 16 + lane / 4;
    // The order of a slab's steps is free if A and B share it, so a thread takes four in a row.
    float values[2][4];
#pragma unroll
    for (int at = 0; at < 8; ++at) {
      const size_t line = first_line + at / 4 * 8;
      const size_t p = first_p + at % 4;
      values[at / 4][at % 4] = line < (size_t)lines && p < (size_t)k
                                   ? matrix[is_b ? line * k + p : p * lines + line]
                                   : 0;
    }
#pragma unroll
    for (int part = 0; part < PARTS; ++part) {
      const uint early[2] = {take_part(values[0]), take_part(values[1])};
      const uint late[2] = {take_part(values[0] + 2), take_part(values[1] + 2)};
      slabs[(size_t)get_group_id(0) * SLAB + (fragment * PARTS + part) * 32 + lane] =
          is_b ? (uint4)(early[0], late[0], early[1], late[1])
               : (uint4)(early[0], early[1], late[0], late[1]);
    }
  }
}

// Adds the product of A's fragment with one half of B's.
static inline __attribute__((always_inline)) void multiply(float* sums, uint4 a, uint4 b,
                                                           int second) {
  asm("mma.sync.aligned.m16n8k16.row.col.f32.bf16.bf16.f32 {%0, %1, %2, %3}, {%4, %5, %6, %7}, "
      "{%8, %9}, {%0, %1, %2, %3};"
      : "+f"(sums[0]), "+f"(sums[1]), "+f"(sums[2]), "+f"(sums[3])
      : "r"(a.x), "r"(a.y), "r"(a.z), "r"(a.w), "r"(second ? b.z : b.x), "r"(second ? b.w : b.y));
}

// Tensor cores truncate their sums, and over a long k that bias would grow. So they add up one slab
// only, the smallest terms first, and an ordinary addition rounds the result into `sums`.
static inline __attribute__((always_inline)) void add_product(float* sums, const uint4* a,
                                                              const uint4* b, int second) {
  float terms[4] = {0};
  multiply(terms, a[2], b[0], second);
  multiply(terms, a[0], b[2], second);
  multiply(terms, a[1], b[1], second);
  multiply(terms, a[1], b[0], second);
  multiply(terms, a[0], b[1], second);
  multiply(terms, a[0], b[0], second);
#pragma unroll
  for (int i = 0; i < 4; ++i) sums[i] += terms[i];
}

static inline __attribute__((always_inline)) void load_parts(uint4* to, __global const uint4* slab,
                                                             int fragment) {
#pragma unroll
  for (int part = 0; part < PARTS; ++part) to[part] = slab[(fragment * PARTS + part) * 32];
}

// Each of four warps computes 64 by 64 elements, from four fragments of A and four of B a slab.
// They come straight from the cache, and each is replaced by the next as soon as it has been used.
__kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void sgemm_tensor(
    __global const uint4* restrict a, __global const uint4* restrict b, __global float* restrict c,
    int m, int n, int k, float alpha, float beta) {
  const int lane = get_local_id(0) % 32;
  const int warp = get_local_id(0) / 32;
  const int depth = (k + 15) / 16;
  // Tiles are numbered in bands of 16, so that the blocks that run together share slabs.
  const int tile = get_group_id(0);
  const int in_band = 16 * ((n + TILE - 1) / TILE);
  const int height = min((m + TILE - 1) / TILE - tile / in_band * 16, 16);
  const int tile_m = tile / in_band * 16 + tile % in_band % height;
  const int tile_n = tile % in_band / height;
  a += (size_t)tile_m * depth * SLAB + warp % 2 * (SLAB / 2) + lane;
  b += (size_t)tile_n * depth * SLAB + warp / 2 * (SLAB / 2) + lane;

  float sums[8][4][4] = {{{0}}};
  uint4 of_a[4][PARTS];
  uint4 of_b[2][PARTS];
#pragma unroll
  for (int i = 0; i < 4; ++i) {
    load_parts(of_a[i], a, i);
    if (i < 2) load_parts(of_b[i], b, i);
  }
#pragma unroll 1
  for (int left = depth; left > 0; --left) {
    // After the last slab, the fragments taken ahead are its own once more.
    const int next = left > 1 ? SLAB : 0;
    if (left > 1) {
      // Two warps read each half of a slab, and one of them asks for its 48 cache lines ahead.
      __global const uint4* const line = (warp == 0 || warp == 3 ? a : b) + SLAB + lane * 7;
      asm volatile("prefetch.global.L1 [%0];" ::"l"(line));
      if (lane < 16) asm volatile("prefetch.global.L1 [%0];" ::"l"(line + 256));
    }
#pragma unroll
    for (int j = 0; j < 4; ++j) {
#pragma unroll
      for (int i = 0; i < 4; ++i) {
        add_product(sums[2 * j][i], of_a[i], of_b[j % 2], 0);
        add_product(sums[2 * j + 1][i], of_a[i], of_b[j % 2], 1);
        if (j == 3) load_parts(of_a[i], a + next, i);
      }
      load_parts(of_b[j % 2], b + (j < 2 ? 0 : next), (j + 2) % 4);
    }
    a += next;
    b += next;
  }

#pragma unroll
  for (int at = 0; at < 8 * 4 * 4; ++at) {
    const int row = tile_m * TILE + warp % 2 * 64 + at / 4 % 4 * 16 + at / 2 % 2 * 8 + lane / 4;
    const int column = tile_n * TILE + warp / 2 * 64 + at / 16 * 8 + lane % 4 * 2 + at % 2;
    if (row >= m || column >= n) continue;
    __global float* const to = c + (size_t)column * m + row;
    const float sum = sums[at / 16][at / 4 % 4][at % 4];
    // As in BLAS, C is not read where beta is 0.
    *to = beta == 0 ? alpha * sum : alpha * sum + beta * *to;
  }
}
