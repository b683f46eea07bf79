// Two lanes of one warp pass a token to and fro. Twin: kernels_cl/handshake.cl.
//
// Each lane waits in a branch of its own. A warp with one program counter (before Volta, and under
// compute_60 on any card) finishes one branch before it starts the other, so the first wait fails.

// Gives up after TK_PATIENCE looks, and so never hangs.
__device__ inline bool arrives(volatile int* token, int value) {
#pragma unroll 1
  for (int look = 0; look < TK_PATIENCE; ++look) {
    if (*token == value) return true;
  }
  return false;
}

// out: the passes that each of the two lanes received, and the token's last value.
extern "C" __global__ void handshake(int* out, int start) {
  __shared__ volatile int token;
  const int lane = threadIdx.x;
  if (lane == 0) token = start;
  __syncthreads();
  int passes = 0;
  if (lane == 0) {
#pragma unroll 1
    for (; passes < TK_SIZE; ++passes) {
      token = start + 2 * passes + 1;
      if (!arrives(&token, start + 2 * passes + 2)) break;
    }
  } else if (lane == 1) {
#pragma unroll 1
    for (; passes < TK_SIZE; ++passes) {
      if (!arrives(&token, start + 2 * passes + 1)) break;
      token = start + 2 * passes + 2;
    }
  }
  __syncthreads();
  if (lane < 2) out[lane] = passes;
  if (lane == 0) out[2] = token;
}
