// The cost of a launch. Twin: kernels_cl/launch.cl.

extern "C" __global__ void launch_empty(unsigned* count) {}

// An empty kernel leaves nothing to check, so this one is launched in the same way. It is not
// timed.
extern "C" __global__ void launch_count(unsigned* count) { atomicAdd(count, 1); }
