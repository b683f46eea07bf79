#line 2 "faults.cl"
__kernel void clean(__global float* out) { out[get_global_id(0)] = 1; }

__kernel void overrun(__global float* out) {
  out[get_global_id(0) + 2] = 1;
}

__kernel void race(__global float* out) {
  __local float tile[4];
  const size_t i = get_local_id(0);
  tile[i] = i;
  out[i] = tile[3 - i];
}

__kernel void divergent(__global float* out) {
  if (get_local_id(0) < 2) barrier(CLK_LOCAL_MEM_FENCE);
  out[get_global_id(0)] = 1;
}
