// out is the transpose of in, which has `height` rows of `width`. A block moves one square tile.
__global__ void transpose(const float* in, float* out, int width, int height) {
  __shared__ float tile[TK_TILE][TK_TILE + 1];
  int x = blockIdx.x * TK_TILE + threadIdx.x;
  int y = blockIdx.y * TK_TILE + threadIdx.y;
  if (x < width && y < height) tile[threadIdx.y][threadIdx.x] = in[y * width + x];
  __syncthreads();
  x = blockIdx.y * TK_TILE + threadIdx.x;
  y = blockIdx.x * TK_TILE + threadIdx.y;
  if (x < height && y < width) out[y * height + x] = tile[threadIdx.x][threadIdx.y];
}
