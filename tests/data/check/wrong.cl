#define KERNEL(name) __kernel void name(__global const float* in, __global float* out, __global int* count)
#define T get_local_id(0)
#define I get_global_id(0)

KERNEL(no_barrier) {
  __local float s[128];
  if (T < 2) s[T] = in[I];       // fault: race
  if (T < 2) out[I] = s[1 - T];  // fault: race
}

KERNEL(plain_read_of_a_counter) {
  if (T == 0) atomic_inc(count);  // fault: race
  if (T == 1) out[I] = *count;    // fault: race
}

KERNEL(plain_read_beside_a_loop) {
  if (T == 1) out[I] = *count;  // fault: race
  if (T != 0) return;
  int old;
  do old = *count;
  while (atomic_cmpxchg(count, old, old + 1) != old);  // fault: race
}

KERNEL(bins_are_not_cleared) {
  __local int bins[16];
  atomic_inc(&bins[T % 16]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (T == 0) out[I] = bins[T];  // fault: uninitialised
}

KERNEL(plain_read_after_the_same_loop) {
  if (T != 0) return;
  for (int old = *count; atomic_cmpxchg(count, old, old + 1) != old; old = *count) {}  // fault: race
  out[I] = *count;  // fault: race
}
