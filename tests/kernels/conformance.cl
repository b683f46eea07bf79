// What every back end must be able to do. Twin: conformance.cu.
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

__kernel void coordinates(__global uint* out) {
  const uint x = get_global_id(0);
  const uint y = get_global_id(1);
  const uint z = get_global_id(2);
  out[(z * get_global_size(1) + y) * get_global_size(0) + x] = x + 100 * y + 10000 * z;
}

__kernel void scalars(__global double* out, char a, double b, int c, long d, float e) {
  out[0] = a;
  out[1] = b;
  out[2] = c;
  out[3] = d;
  out[4] = e;
  out[5] = TK_DEFINED;
}

__kernel void twice_plus(__global int* value, int term) { *value = 2 * *value + term; }

__kernel void block_sums(__global int* out, __global const int* in) {
  __local int partial[128];
  const uint t = get_local_id(0);
  partial[t] = in[get_global_id(0)];
  for (uint reach = 64; reach > 0; reach /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (t < reach) partial[t] += partial[t + reach];
  }
  if (t == 0) out[get_group_id(0)] = partial[0];
}

__kernel void reverse_blocks(__global int* values, __local int* scratch) {
  scratch[get_local_id(0)] = values[get_global_id(0)];
  barrier(CLK_LOCAL_MEM_FENCE);
  values[get_global_id(0)] = scratch[get_local_size(0) - 1 - get_local_id(0)];
}

__kernel void atomics(__global int* out) {
  __local int arrived;
  const int i = get_global_id(0);
  if (get_local_id(0) == 0) arrived = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_add(&arrived, 1);
  atomic_add(out, i);
  atomic_max(out + 1, i);
  atomic_or(out + 2, 1 << i % 20);
  if (atomic_cmpxchg(out + 3, 0, 1) == 0) atomic_add(out + 4, 1);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) == 0) atomic_add(out + 5, arrived);
}

__kernel void quotients(__global float* values, float divisor) {
  values[get_local_id(0)] = sqrt(values[get_local_id(0)] / divisor);
}
