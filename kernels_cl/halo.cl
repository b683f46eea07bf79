// Rows between a field and a buffer without gaps, which is what a copy takes. These follow a
// stencil's kernels, whose `real` they use. Twin: kernels_cuda/halo.cu.
//
// A row has TK_ROW values, and a block takes one. `rows` lists them, from `first` on.

__kernel void halo_pack(__global const real* field, __global real* packed, __global const int* rows,
                        int first) {
  const int k = get_group_id(0);
  __global const real* from = field + (long)rows[first + k] * TK_ROW;
  __global real* to = packed + (long)k * TK_ROW;
  for (int i = get_local_id(0); i < TK_ROW; i += get_local_size(0)) to[i] = from[i];
}

__kernel void halo_unpack(__global real* field, __global const real* packed,
                          __global const int* rows, int first) {
  const int k = get_group_id(0);
  __global const real* from = packed + (long)k * TK_ROW;
  __global real* to = field + (long)rows[first + k] * TK_ROW;
  for (int i = get_local_id(0); i < TK_ROW; i += get_local_size(0)) to[i] = from[i];
}
