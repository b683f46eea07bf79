// The device's end of a transfer's check; these are not timed. Twin: kernels_cuda/transfer.cu.

// As `scrambled` on the host.
static inline uint scrambled(uint i, uint seed) {
  const uint mixed = (i + seed) * 0x9e3779b1u;
  return (mixed ^ mixed >> 15) * 0x85ebca77u;
}

__kernel void transfer_write(__global uchar* bytes, uint n, uint seed) {
  for (uint i = get_global_id(0); i < n; i += get_global_size(0))
    bytes[i] = scrambled(i, seed) >> 24;
}

__kernel void transfer_count(__global const uchar* bytes, uint n, uint seed, __global uint* right) {
  uint own = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0))
    own += bytes[i] == scrambled(i, seed) >> 24;
  atomic_add(right, own);
}
