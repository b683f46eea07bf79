// Every thread adds 1 to one counter. Twin: kernels_cuda/atomics.cu.

// A load, an addition and a store. Other threads' stores in between are overwritten.
__kernel void count_racy(__global uint* count, uint n) {
  if (get_global_id(0) < n) *count += 1;
}

__kernel void count_atomic(__global uint* count, uint n) {
  if (get_global_id(0) < n) atomic_add(count, 1);
}
