// Oclgrind does not see that an exchange initialises memory.
#define KERNEL(name) __kernel void name(__global const float* in, __global float* out, __global int* count)

KERNEL(cleared_by_an_exchange) {
  __local int total;
  if (get_local_id(0) == 0) atomic_xchg(&total, 0);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = total;
}
