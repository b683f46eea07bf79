// An exchange must not hide that other local memory is unwritten.
#define KERNEL(name) __kernel void name(__global const float* in, __global float* out, __global int* count)

KERNEL(last_element_is_not_loaded) {
  __local float s[128];
  int t = get_local_id(0);
  if (t < 127) s[t] = in[t];
  barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = s[127 - t];  // fault: uninitialised
  if (t == 0) atomic_xchg(count, 1);
}
