#define KERNEL(name) __kernel void name(__global const float* in, __global float* out, __global int* count)
#define T get_local_id(0)
#define I get_global_id(0)
#pragma OPENCL EXTENSION cl_khr_int64_base_atomics : enable

KERNEL(only_the_leader_uses_it) {
  __local float total;
  const bool first = T == 0;
  if (first) total = 0;
  for (int j = 0; j < get_local_size(0); ++j)
    if (first) total += in[I + j];
  out[I] = first ? total : in[I];
}

void add_from_the_result(volatile __global float* to, float amount) {
  uint seen = as_uint(*to), guess;
  do {
    guess = seen;
    seen = atomic_cmpxchg((volatile __global uint*)to, guess, as_uint(as_float(guess) + amount));
  } while (seen != guess);
}

inline void add_through_unions(volatile __local float* to, const float amount) {
  union {
    uint bits;
    float value;
  } before, after;
  do {
    before.value = *to;
    after.value = before.value + amount;
  } while (atomic_cmpxchg((volatile __local uint*)to, before.bits, after.bits) != before.bits);
}

#define SWAP atomic_cmpxchg
#define RAISE(to, v) \
  for (int old = *(to); old < (v) && atomic_cmpxchg(to, old, v) != old; old = *(to)) {}

KERNEL(compare_and_swap_loops) {
  __local float sum;
  if (T == 0) sum = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (T >= 8) return;
  add_from_the_result(&out[I % 2], in[I]);
  add_through_unions(&sum, in[I]);
  RAISE(count, (int)I);
  int old = count[1];
  while (SWAP(&count[1], old, old * 3 + 1) != old) old = count[1];
  __global long* wide = (__global long*)count + 1;
  long expected;
  do expected = wide[0];
  while (atom_cmpxchg(wide, expected, expected + 2) != expected);
}

KERNEL(histogram) {
  __local int bins[16];
  if (T < 16) bins[T] = 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  atomic_inc(&bins[(int)(in[I] * 16)]);
  barrier(CLK_LOCAL_MEM_FENCE);
  if (T < 16) atomic_add(&count[T], bins[T]);
}

KERNEL(vectors_are_written_in_parts) {
  __local float4 four[128];
  __local float3 three[128];
  four[T].x = in[I];
  four[T].yz = (float2)(1, 2);
  three[T] = (float3)(in[I], 1, 2);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[I] = dot(four[127 - T].xyz, three[127 - T]) + length(three[T] * 2);
  if (I == 0) *(__global float3*)count = three[1];
}

typedef struct {
  float value;
  char place;
} Best;

KERNEL(structs_have_padding) {
  __local Best s[128];
  s[T].value = in[I];
  s[T].place = T;
  for (int step = 64; step > 0; step /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (T < step && s[T + step].value > s[T].value) s[T] = s[T + step];
  }
  if (T == 0) ((__global Best*)out)[get_group_id(0)] = s[0];
}

KERNEL(copied_by_the_group) {
  __local float s[128];
  event_t copied = async_work_group_copy(s, in + get_group_id(0) * 128, 128, 0);
  wait_group_events(1, &copied);
  out[I] = vload4(T / 4, s).y;
}

Best best_of(float value) {
  Best best;
  best.value = value;
  return best;
}

KERNEL(struct_is_returned_in_part) {
  __local Best s[128];
  s[T] = best_of(in[I]);
  barrier(CLK_LOCAL_MEM_FENCE);
  out[I] = s[127 - T].value;
}
