// Each work-group adds up its share of `in`. The group's size is a power of two.
__kernel void reduce(__global const TYPE* in, __global TYPE* partial, __local TYPE* scratch,
                     uint n) {
  const uint lane = get_local_id(0);
  TYPE own = 0;
  for (uint i = get_global_id(0); i < n; i += get_global_size(0)) own += in[i];
  scratch[lane] = own;
  for (uint rest = get_local_size(0) / 2; rest > 0; rest /= 2) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (lane < rest) scratch[lane] += scratch[lane + rest];
  }
  if (lane == 0) partial[get_group_id(0)] = scratch[0];
}
