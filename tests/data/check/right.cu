#define KERNEL(name) extern "C" __global__ void name(const float* in, float* out, int* count)
#define T threadIdx.x
#define I (blockIdx.x * blockDim.x + threadIdx.x)

KERNEL(tree_then_syncwarp) {
  __shared__ float s[128];
  s[T] = in[I];
  __syncthreads();
  if (T < 64) s[T] += s[T + 64];
  __syncthreads();
  if (T < 32) {
    float v = s[T] + s[T + 32];
    for (int step = 16; step > 0; step /= 2) {
      s[T] = v;
      __syncwarp();
      v += s[T + step];
      __syncwarp();
    }
    if (T == 0) out[blockIdx.x] = v;
  }
}

KERNEL(half_warps_synchronise_apart) {
  __shared__ float s[128];
  s[T] = in[I];
  __syncwarp(T % 32 < 16 ? 0xffffu : 0xffff0000u);
  out[I] = s[T ^ 15];
}

KERNEL(read_then_shuffle_then_write) {
  float v = out[I / 32 * 32] + in[I];
  for (int step = 16; step > 0; step /= 2) v += __shfl_down_sync(~0u, v, step);
  if (T % 32 == 0) out[I] = v;
}

KERNEL(last_block_sums) {
  __shared__ bool is_last;
  if (T == 0) {
    out[blockIdx.x] = in[I];
    __threadfence();
    is_last = atomicAdd(count, 1) == gridDim.x - 1;
  }
  __syncthreads();
  if (!is_last) return;
  if (T < gridDim.x) out[100 + T] = out[T];
  if (T == 0) *count = 0;
}

KERNEL(every_writer_fences) {
  __shared__ int ticket;
  out[I] = in[I];
  __threadfence();
  __syncthreads();
  if (T == 0) ticket = atomicAdd(count, 1);
  __syncthreads();
  if (ticket == gridDim.x - 1) out[T] += out[T + 128] + out[T + 256] + out[T + 384];
}

KERNEL(spin_lock) {
  if (T % 16 != 0 || T > 32) return;
  while (atomicCAS(count, 0, 1) != 0) {}
  __threadfence();
  out[0] += in[I];
  __threadfence();
  atomicExch(count, 0);
}

KERNEL(lock_in_shared_memory) {
  __shared__ int lock;
  __shared__ float sum;
  if (T == 0) sum = lock = 0;
  __syncthreads();
  if (T % 16 == 0) {
    while (atomicCAS(&lock, 0, 1) != 0) {}
    sum += in[I];
    __threadfence_block();
    atomicExch(&lock, 0);
  }
  __syncthreads();
  out[I] = sum;
}

KERNEL(blocks_pass_a_sum_on) {
  volatile int* done = count;
  if (T == 0)
    while (*done != blockIdx.x) {}
  __syncthreads();
  out[I] = in[I] + (blockIdx.x > 0 ? out[I - 128] : 0);
  __syncthreads();
  if (T == 0) {
    __threadfence();
    *done = blockIdx.x + 1;
  }
}

KERNEL(volatile_message_between_warps) {
  __shared__ volatile int ready;
  __shared__ volatile float message;
  if (T == 0) ready = 0;
  __syncthreads();
  if (T == 64) {
    message = in[I];
    ready = 1;
  } else if (T == 0) {
    while (ready == 0) {}
    out[I] = message;
  }
}

KERNEL(compare_and_swap_loop) {
  int old = *count, expected;
  do {
    expected = old;
    old = atomicCAS(count, expected, __float_as_int(fmaxf(in[I], __int_as_float(expected))));
  } while (old != expected);
}

KERNEL(all_store_the_same_flag) {
  __shared__ int any;
  if (T == 0) any = 0;
  __syncthreads();
  if (in[I] > 0.5f) any = *count = 1;
  __syncthreads();
  out[I] = any;
}

KERNEL(bytes_of_one_word) {
  __shared__ unsigned char s[128];
  s[T] = in[I] * 100;
  __syncthreads();
  reinterpret_cast<unsigned char*>(out)[I] = s[127 - T];
}

KERNEL(histogram) {
  __shared__ int bins[16];
  if (T < 16) bins[T] = 0;
  __syncthreads();
  atomicAdd(&bins[int(in[I] * 16)], 1);
  __syncthreads();
  if (T < 16) atomicAdd(&count[T], bins[T]);
}

KERNEL(return_within_a_loop) {
  __shared__ float s[128];
  for (int turn = 0; turn < 4 + *count; ++turn) {
    s[T] = in[I] + turn;
    __syncthreads();
    out[I] = s[0];
    if (T >= 128 >> turn) return;
    __syncthreads();
  }
}

KERNEL(producer_and_consumer) {
  __shared__ float s[64];
  for (int turn = 0; turn < 3; ++turn) {
    if (T < 64) {
      if (turn > 0) asm volatile("bar.sync 2, 128;" ::: "memory");
      s[T] = in[I] + turn;
      asm volatile("bar.arrive 1, 128;" ::: "memory");
    } else {
      asm volatile("bar.sync 1, 128;" ::: "memory");
      out[I] = s[127 - T];
      if (turn < 2) asm volatile("bar.arrive 2, 128;" ::: "memory");
    }
  }
}

struct Best {
  double value;
  char place;
};

KERNEL(structs_have_padding) {
  __shared__ Best s[128];
  s[T].value = in[I];
  s[T].place = T;
  for (int step = 64; step > 0; step /= 2) {
    __syncthreads();
    if (T < step && s[T + step].value > s[T].value) s[T] = s[T + step];
  }
  if (T == 0) out[blockIdx.x] = s[0].place;
}

KERNEL(three_of_four_elements) {
  __shared__ float4 s[128];
  s[T].x = s[T].y = s[T].z = in[I];
  __syncthreads();
  const float4 v = s[127 - T];
  out[I] = v.x + v.y * v.z;
}

KERNEL(copy_is_waited_for) {
  __shared__ float s[128];
  const unsigned to = __cvta_generic_to_shared(&s[T]);
  asm volatile("cp.async.ca.shared.global [%0], [%1], 4;" ::"r"(to), "l"(&in[I]) : "memory");
  asm volatile("cp.async.wait_all;" ::: "memory");
  __syncthreads();
  out[I] = s[127 - T];
}

KERNEL(release_and_acquire) {
  if (T != 0) return;
  for (int done = 0; done != blockIdx.x;)
    asm volatile("ld.acquire.gpu.b32 %0, [%1];" : "=r"(done) : "l"(count) : "memory");
  out[0] = blockIdx.x == 0 ? 0 : out[0] + in[I];
  asm volatile("st.release.gpu.b32 [%0], %1;" ::"l"(count), "r"(blockIdx.x + 1) : "memory");
}

KERNEL(volatile_flag_ends_a_search) {
  volatile int* found = count;
  if (*found != 0) return;
  if (in[I] > 0.9f) *found = I + 1;
}

KERNEL(an_exchange_is_the_first_write) {
  __shared__ float s[128];
  atomicExch(&s[threadIdx.x], in[I]);
  __syncthreads();
  out[I] = s[127 - threadIdx.x];
}

KERNEL(each_block_has_its_own_narrow_counter) {
  atomicAdd_block(&count[1 + blockIdx.x], 1);
  __syncthreads();
  if (T == 0) atomicAdd(count, count[1 + blockIdx.x]);
}

KERNEL(read_only_cache_before_the_write) { out[I] = __ldg(&out[I]) + __ldg(&in[I ^ 1]); }
