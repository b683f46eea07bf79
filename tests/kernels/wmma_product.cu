// Four warps multiply a 32 by 48 matrix and a 48 by 32 one, and double the product. All the
// matrices are stored by rows.
#include <mma.h>

namespace wmma = nvcuda::wmma;

extern "C" __global__ void doubled_product(const half* a, const half* b, float* c) {
  __shared__ alignas(32) half shared_b[48 * 32];
  for (int k = threadIdx.x; k < 48 * 32; k += 128) shared_b[k] = b[k];
  __syncthreads();
  const int row = threadIdx.x / 64 * 16;
  const int column = threadIdx.x / 32 % 2 * 16;
  wmma::fragment<wmma::matrix_a, 16, 16, 16, half, wmma::row_major> left;
  wmma::fragment<wmma::matrix_b, 16, 16, 16, half, wmma::row_major> right;
  wmma::fragment<wmma::accumulator, 16, 16, 16, float> sums;
  wmma::fill_fragment(sums, 0.0f);
  for (int k = 0; k < 48; k += 16) {
    wmma::load_matrix_sync(left, a + row * 48 + k, 48);
    wmma::load_matrix_sync(right, shared_b + k * 32 + column, 32);
    wmma::mma_sync(sums, left, right, sums);
  }
  for (float& sum : sums.x) sum *= 2;
  wmma::store_matrix_sync(c + row * 32 + column, sums, 32, wmma::mem_row_major);
}
