__kernel void heat_step(int n, __constant float* weights, __global const float* now,
                        __global float* next, __global int* has_changed) {
  const int i = get_global_id(0);
  if (i >= n) return;
  const float left = now[max(i - 1, 0)];
  const float right = now[min(i + 1, n - 1)];
  next[i] = weights[0] * left + weights[1] * now[i] + weights[2] * right;
  if (fabs(next[i] - now[i]) > 0.01F) *has_changed = 1;
}
