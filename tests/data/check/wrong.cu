#define KERNEL(name) extern "C" __global__ void name(const float* in, float* out, int* count)
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(outside_buffers) {
  out[I] = in[I + 1];                                // fault: bad-access
  if (I == 0) count[-1] = 1;                         // fault: bad-access
  if (I == 1) atomicAdd(&count[64], 1);              // fault: bad-access
  if (I == 2) *(int*)((char*)count + 2 + T * 4) = 1;  // fault: bad-access
}

KERNEL(into_the_next_shared_array) {
  __shared__ float a[128], b[128];
  b[T] = a[T] = in[I];
  __syncthreads();
  float v = a[T + 1];  // fault: bad-access
  v += b[T + 1];       // fault: bad-access
  out[I] = v;
}

KERNEL(no_barrier_after_the_write) {
  __shared__ float s[128];
  s[T] = in[I];         // fault: race
  out[I] = s[127 - T];  // fault: race
}

KERNEL(no_barrier_before_the_next_write) {
  __shared__ float s[128];
  float sum = 0;
  for (int turn = 0; turn < 2 + *count; ++turn) {
    s[T] = in[I] + turn;  // fault: race
    __syncthreads();
    sum += s[(T + 32) % 128];  // fault: race
  }
  out[I] = sum;
}

KERNEL(no_barrier_before_the_atomics) {
  __shared__ int total;
  if (T == 0) total = 0;  // fault: race
  atomicAdd(&total, T);   // fault: race
  __syncthreads();
  out[I] = total;
}

KERNEL(sum_without_an_atomic) {
  if (T == 0) out[0] += in[I];  // fault: race
}

KERNEL(stencil_in_place) {
  float left = I > 0 ? out[I - 1] : 0;  // fault: race
  __syncthreads();
  out[I] = left + in[I];  // fault: race
}

KERNEL(plain_read_of_a_counter) {
  atomicAdd(count, 1);  // fault: race
  __syncthreads();
  out[I] = *count;  // fault: race
}

KERNEL(last_block_without_a_fence) {
  if (T != 0) return;
  out[blockIdx.x] = in[I];  // fault: race
  if (atomicAdd(count, 1) == gridDim.x - 1)
    out[9] = out[0];  // fault: race
}

KERNEL(fence_for_the_block_alone) {
  if (T != 0) return;
  out[blockIdx.x] = in[I];  // fault: race
  __threadfence_block();
  if (atomicAdd(count, 1) == gridDim.x - 1)
    out[9] = out[0];  // fault: race
}

KERNEL(fence_without_a_barrier) {
  out[I] = in[I];  // fault: race
  if (T != 0) return;
  __threadfence();
  if (atomicAdd(count, 1) == gridDim.x - 1)
    count[1] = out[100];  // fault: race
}

KERNEL(volatile_warp_reduction) {
  __shared__ float s[128];
  s[T] = in[I];
  __syncthreads();
  volatile float* v = s;
  if (T < 32)
    for (int step = 32; step > 0; step /= 2) v[T] += v[T + step];  // fault: race
  if (T == 0) out[blockIdx.x] = v[0];
}

KERNEL(syncwarp_of_the_wrong_lanes) {
  __shared__ float s[128];
  s[T] = in[I];  // fault: race
  __syncwarp(T % 32 < 16 ? 0xffffu : 0xffff0000u);
  out[I] = s[T ^ 16];  // fault: race
}

KERNEL(last_element_is_not_loaded) {
  __shared__ __align__(16) float s[128];
  if (T < 127) s[T] = in[I];
  __syncthreads();
  float sum = 0;
#pragma unroll
  for (int j = 0; j < 128; ++j) sum += s[j];  // fault: uninitialised
  out[I] = sum;
}

KERNEL(barrier_under_a_condition) {
  if (T < 64) __syncthreads();  // fault: barrier
  out[I] = in[I];
}

KERNEL(barrier_in_each_branch) {
  __shared__ float s[128];
  if (T < 64) {
    s[T] = in[I];
    __syncthreads();  // fault: barrier
    out[I] = s[T] + s[63 - T];
  } else {
    __syncthreads();  // fault: barrier
    atomicAdd(count, 1);
  }
}

KERNEL(loop_of_unequal_length) {
  float sum = 0;
#pragma unroll 1
  for (int j = T; j < 200; j += 128) {
    sum += in[j];
    __syncthreads();  // fault: barrier
  }
  out[I] = sum;
}

__device__ __noinline__ void add_to(int* place) {
  atomicAdd(place, 1);  // fault: bad-access
}

KERNEL(within_a_call) { add_to(count + T); }

#define COPY(to, from)                                                                   \
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(unsigned(                \
                   __cvta_generic_to_shared(&to))), "l"(&from) : "memory")

KERNEL(copy_is_not_waited_for) {
  __shared__ float s[128];
  COPY(s[T], in[I]);
  __syncthreads();
  out[I] = s[T];  // fault: uninitialised
}

KERNEL(barrier_before_the_wait) {
  __shared__ float s[128];
  COPY(s[T], in[I]);  // fault: race
  __syncthreads();
  asm volatile("cp.async.wait_all;" ::: "memory");
  out[I] = s[127 - T];  // fault: race
}

KERNEL(spin_lock_without_a_fence) {
  if (T != 0) return;
  while (atomicCAS(count, 0, 1) != 0) {}
  out[0] += in[I];  // fault: race
  atomicExch(count, 0);
}

KERNEL(atomic_for_the_block_alone) {
  atomicAdd_block(count, 1);  // fault: race
}

KERNEL(one_block_uses_the_narrow_atomic) {
  if (blockIdx.x == 0) atomicAdd_block(count, 1);  // fault: race
  if (blockIdx.x == 0) __syncthreads();
  atomicMax(count, T);  // fault: race
}

KERNEL(mask_without_the_caller) {
  out[I] = __shfl_xor_sync(0xffffu, in[I], 1);  // fault: barrier
}

KERNEL(read_only_cache_after_a_write) {
  out[I] = in[I];  // fault: other
  __syncthreads();
  float v = __ldg(&out[I ^ 1]);  // fault: other
  __syncthreads();
  atomicAdd(count, v > 0);
}
