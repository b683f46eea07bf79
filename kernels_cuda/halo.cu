// Rows between a field and a buffer without gaps, which is what a copy takes. These follow a
// stencil's kernels, whose `real` they use. Twin: kernels_cl/halo.cl.
//
// A row has TK_ROW values, and a block takes one. `rows` lists them, from `first` on.

extern "C" __global__ void halo_pack(const real* field, real* packed, const int* rows, int first) {
  const int k = blockIdx.x;
  const real* from = field + (long long)rows[first + k] * TK_ROW;
  real* to = packed + (long long)k * TK_ROW;
  for (int i = threadIdx.x; i < TK_ROW; i += blockDim.x) to[i] = from[i];
}

extern "C" __global__ void halo_unpack(real* field, const real* packed, const int* rows,
                                       int first) {
  const int k = blockIdx.x;
  const real* from = packed + (long long)k * TK_ROW;
  real* to = field + (long long)rows[first + k] * TK_ROW;
  for (int i = threadIdx.x; i < TK_ROW; i += blockDim.x) to[i] = from[i];
}
