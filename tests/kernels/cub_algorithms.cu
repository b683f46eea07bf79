// A block has 128 threads, which have 4 items each in the algorithms of blocks.
#include <cub/cub.cuh>

using Items = unsigned[4];

__device__ void load(const unsigned* in, Items& items) {
  cub::BlockLoad<unsigned, 128, 4, cub::BLOCK_LOAD_WARP_TRANSPOSE>().Load(in, items);
}

__device__ void store(unsigned* out, Items& items) {
  cub::BlockStore<unsigned, 128, 4, cub::BLOCK_STORE_TRANSPOSE>().Store(out, items);
}

extern "C" __global__ void block_sums(const unsigned* in, unsigned* out) {
  Items items;
  load(in, items);
  const unsigned total = cub::BlockReduce<unsigned, 128>().Sum(items);
  if (threadIdx.x == 0) out[512] = total;
  cub::BlockScan<unsigned, 128>().InclusiveSum(items, items);
  store(out, items);
}

extern "C" __global__ void warp_sums(const unsigned* in, unsigned* out) {
  __shared__ cub::WarpScan<unsigned, 8>::TempStorage scans[16];
  __shared__ cub::WarpReduce<unsigned>::TempStorage reductions[4];
  const unsigned t = threadIdx.x;
  cub::WarpScan<unsigned, 8>(scans[t / 8]).InclusiveSum(in[t], out[t]);
  const unsigned total = cub::WarpReduce<unsigned>(reductions[t / 32]).Sum(in[t]);
  out[128 + t] = cub::ShuffleIndex<32>(total, 0, ~0u);
}

extern "C" __global__ void radix_sort(const unsigned* in, unsigned* out) {
  Items items;
  load(in, items);
  cub::BlockRadixSort<unsigned, 128, 4>().Sort(items);
  store(out, items);
}

extern "C" __global__ void histogram(const unsigned* in, unsigned* out) {
  unsigned char bytes[4];
  for (int k = 0; k < 4; ++k) bytes[k] = in[4 * threadIdx.x + k];
  __shared__ unsigned counts[256];
  cub::BlockHistogram<unsigned char, 128, 4, 256>().Histogram(bytes, counts);
  __syncthreads();
  for (int k = threadIdx.x; k < 256; k += 128) out[k] = counts[k];
}
