// This is the port of examples/transpose, with the barrier that it lacks there.
__kernel void transpose(__global const float* in, __global float* out, int width, int height) {
  __local float tile[TK_TILE][TK_TILE + 1];
  int x = get_global_id(0);
  int y = get_global_id(1);
  if (x < width && y < height) tile[get_local_id(1)][get_local_id(0)] = in[y * width + x];
  barrier(CLK_LOCAL_MEM_FENCE);
  x = get_group_id(1) * TK_TILE + get_local_id(0);
  y = get_group_id(0) * TK_TILE + get_local_id(1);
  if (x < height && y < width) out[y * height + x] = tile[get_local_id(0)][get_local_id(1)];
}
