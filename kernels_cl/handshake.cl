// Two lanes of one warp pass a token to and fro. Twin: kernels_cuda/handshake.cu.
//
// Each lane waits in a branch of its own. A warp with one program counter (before Volta, and under
// compute_60 on any card) finishes one branch before it starts the other, so the first wait fails.

// Gives up after TK_PATIENCE looks, and so never hangs.
static inline bool arrives(__local volatile int* token, int value) {
#pragma unroll 1
  for (int look = 0; look < TK_PATIENCE; ++look) {
    if (*token == value) return true;
  }
  return false;
}

// out: the passes that each of the two lanes received, and the token's last value.
__kernel void handshake(__global int* out, int start) {
  __local volatile int token;
  const int lane = get_local_id(0);
  if (lane == 0) token = start;
  barrier(CLK_LOCAL_MEM_FENCE);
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
  barrier(CLK_LOCAL_MEM_FENCE);
  if (lane < 2) out[lane] = passes;
  if (lane == 0) out[2] = token;
}
