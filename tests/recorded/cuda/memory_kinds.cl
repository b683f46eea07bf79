// These are ports of some kernels of memory_kinds.cu.
__kernel void run_job(int count, __global const float* in, float scale, __global float* out,
                      __constant float* weights) {
  const int i = get_global_id(0);
  if (i < count) out[i] = scale * in[i] + weights[i % 4];
}

__kernel void fetch(__global const float* in, __global float* out) {
  out[get_global_id(0)] = in[2047 - get_global_id(0)];
}

__kernel void sample(__read_only image2d_t in, sampler_t how, __global float* out) {
  const int i = get_global_id(0);
  out[i] = read_imagef(in, how, (float2)(i % 64 + 1, i / 64 - 1)).x;
}

__kernel void paint(__global const float* in, __write_only image2d_t out) {
  const int i = get_global_id(0);
  write_imagef(out, (int2)(i % 64, i / 64), in[i] + 1);
}
