// These kernels hash integers and count the hashes. The twin is hash.cl.

__global__ void hash_keys(const unsigned* keys, unsigned* hashes, unsigned* counts, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  unsigned hash = keys[i] * 40503 + 12345;
  hash ^= hash << 7 | hash >> 25;
  hash += hash * 8;
  hashes[i] = hash;
  atomicAdd(&counts[hash / 256 % 64], 1);
}
