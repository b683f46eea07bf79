__kernel void scale(Job job, __global const int* x, __global TYPE* y, __constant float* table) {
  const int i = get_global_id(0);
  if (i < job.n) y[i] = job.weights[1] * x[i] + table[i % 4] + SHIFT * GAIN;
}

__kernel void add(int n, int amount, __global TYPE* y) {
  const int i = get_global_id(0);
  if (i < n) y[i] += amount;
}

__kernel void total(int n, __global const TYPE* y, __global TYPE* sums, __local TYPE* part) {
  const int i = get_global_id(0);
  part[get_local_id(0)] = i < n ? y[i] : 0;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (get_local_id(0) != 0) return;
  TYPE sum = 0;
  for (size_t k = 0; k < get_local_size(0); ++k) sum += part[k];
  sums[get_group_id(0)] = sum;
}
