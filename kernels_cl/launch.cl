// The cost of a launch. Twin: kernels_cuda/launch.cu.

__kernel void launch_empty(__global uint* count) {}

// An empty kernel leaves nothing to check, so this one is launched in the same way. It is not
// timed.
__kernel void launch_count(__global uint* count) { atomic_add(count, 1); }
