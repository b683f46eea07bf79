// These sums are atomic, so their order changes from run to run. The twin is atomics.cl.

typedef TK_REAL real;

// Each particle shares its charge between the two nodes of its cell.
__global__ void deposit(const int* cells, const real* offsets, const real* charges, real* nodes,
                        int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  const real charge = charges[i];
  const real offset = offsets[i];
  atomicAdd(&nodes[cells[i]], charge * (1 - offset));
  atomicAdd(&nodes[cells[i] + 1], charge * offset);
}

__global__ void kinetic_energy(const real* masses, const real* speeds, real* total, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i < n) atomicAdd(total, (real)0.5 * masses[i] * speeds[i] * speeds[i]);
}
