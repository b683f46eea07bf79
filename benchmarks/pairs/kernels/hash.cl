// These kernels hash integers and count the hashes. The twin is hash.cu.

__kernel void hash_keys(__global const uint* keys, __global uint* hashes, __global uint* counts,
                        int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const uint scaled = 12345 + 40503 * keys[i];
  const uint hash = 9 * (scaled ^ rotate(scaled, 7u));
  hashes[i] = hash;
  atomic_inc(&counts[hash >> 8 & 63]);
}
