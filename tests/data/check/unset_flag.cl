// The optimiser takes a flag that is only ever set to 1 for that constant.
#define KERNEL(name) __kernel void name(__global const float* in, __global float* out, __global int* count)

KERNEL(flag_is_not_cleared) {
  __local int found;
  if (in[get_global_id(0)] > 2) found = 1;
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = found;  // fault: uninitialised
}
