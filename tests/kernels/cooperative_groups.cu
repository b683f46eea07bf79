// A block has 128 threads.
#include <cooperative_groups.h>
#include <cooperative_groups/memcpy_async.h>
#include <cooperative_groups/reduce.h>
#include <cooperative_groups/scan.h>

namespace cg = cooperative_groups;

template <class Group>
__device__ void write_sums(const Group& group, const unsigned* in, unsigned* out) {
  out[threadIdx.x] = cg::inclusive_scan(group, in[threadIdx.x]);
  out[128 + threadIdx.x] = cg::reduce(group, in[threadIdx.x], cg::plus<unsigned>());
}

extern "C" __global__ void tiles_of_8(const unsigned* in, unsigned* out) {
  write_sums(cg::tiled_partition<8>(cg::this_thread_block()), in, out);
}

extern "C" __global__ void tiles_of_64(const unsigned* in, unsigned* out) {
  __shared__ cg::block_tile_memory<128> memory;
  write_sums(cg::tiled_partition<64>(cg::this_thread_block(memory)), in, out);
}

extern "C" __global__ void coalesced(const unsigned* in, unsigned* out) {
  if (in[threadIdx.x] % 3 != 0) write_sums(cg::coalesced_threads(), in, out);
}

extern "C" __global__ void labelled(const unsigned* in, unsigned* out) {
  const auto warp = cg::tiled_partition<32>(cg::this_thread_block());
  write_sums(cg::labeled_partition(warp, in[threadIdx.x] % 5), in, out);
}

extern "C" __global__ void reverse(const unsigned* in, unsigned* out) {
  const cg::thread_block block = cg::this_thread_block();
  __shared__ alignas(16) unsigned copy[512];
  cg::memcpy_async(block, copy, in, sizeof copy);
  cg::wait(block);
  for (int k = threadIdx.x; k < 512; k += 128) out[k] = copy[511 - k];
}
