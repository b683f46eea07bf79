#include <cooperative_groups.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>
#include <cub/block/block_merge_sort.cuh>
#include <cub/block/block_reduce.cuh>
#include <cub/block/block_scan.cuh>
#include <cuda/barrier>
#include <cuda/pipeline>

#define KERNEL(name) extern "C" __global__ void name(const float* in, float* out, int* count)
#define I (blockIdx.x * blockDim.x + threadIdx.x)
namespace cg = cooperative_groups;

KERNEL(reduce_and_scan) {
  using Reduce = cub::BlockReduce<float, 128, cub::BLOCK_REDUCE_RAKING>;
  using Scan = cub::BlockScan<float, 128>;
  __shared__ Reduce::TempStorage reducing;
  __shared__ Scan::TempStorage scanning;
  float v = Reduce(reducing).Sum(in[I], 70);
  Scan(scanning).InclusiveSum(threadIdx.x == 0 ? v : in[I], v);
  out[I] = v;
}

KERNEL(sort) {
  using Sort = cub::BlockMergeSort<float, 128, 1>;
  __shared__ Sort::TempStorage sorting;
  float keys[1] = {in[I]};
  Sort(sorting).Sort(keys, [](float left, float right) { return left < right; });
  out[I] = keys[0];
}

KERNEL(tiles) {
  const auto wide = cg::tiled_partition<64>(cg::this_thread_block());
  const auto narrow = cg::tiled_partition<8>(wide);
  out[I] = cg::reduce(wide, in[I], cg::plus<float>()) + cg::inclusive_scan(narrow, in[I]);
}

KERNEL(barrier_object) {
  __shared__ float s[128];
  __shared__ cuda::barrier<cuda::thread_scope_block> barrier;
  if (threadIdx.x == 0) init(&barrier, 128);
  __syncthreads();
  s[threadIdx.x] = in[I];
  barrier.arrive_and_wait();
  out[I] = s[127 - threadIdx.x];
}

KERNEL(storage_is_used_again_without_a_barrier) {
  using Reduce = cub::BlockReduce<float, 128>;
  __shared__ Reduce::TempStorage reducing;
  float sum = in[I];
  for (int turn = 0; turn < 2 + *count; ++turn) sum += Reduce(reducing).Sum(sum);  // fault: race
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}

KERNEL(a_pipeline_ends_with_its_kernel) {
  __shared__ cuda::pipeline_shared_state<cuda::thread_scope_block, 1> state;
  auto pipeline = cuda::make_pipeline(cg::this_thread_block(), &state);
  pipeline.producer_acquire();
  pipeline.producer_commit();
  pipeline.consumer_wait();
  pipeline.consumer_release();
  out[I] = in[I];
}

KERNEL(a_reduction_expects_a_larger_block) {
  using Reduce = cub::BlockReduce<float, 256>;
  __shared__ Reduce::TempStorage reducing;
  const float sum = Reduce(reducing).Sum(in[I]);  // fault: uninitialised
  if (threadIdx.x == 0) out[blockIdx.x] = sum;
}
