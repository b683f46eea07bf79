// This is tiled.cu in OpenCL.
__kernel void blur(__global const float* in, __global float* out, int n) {
  __local float tile[BLOCK + 2 * TK_RADIUS];
  const int first = get_group_id(0) * BLOCK - TK_RADIUS;
  for (int k = get_local_id(0); k < BLOCK + 2 * TK_RADIUS; k += BLOCK)
    tile[k] = first + k >= 0 && first + k < n ? in[first + k] : 0.0f;
  barrier(CLK_LOCAL_MEM_FENCE);
  const int i = get_global_id(0);
  if (i >= n) return;
  float sum = 0;
  for (int k = 0; k <= 2 * TK_RADIUS; ++k) sum += tile[get_local_id(0) + k];
  out[i] = sum / (2 * TK_RADIUS + 1);
}
