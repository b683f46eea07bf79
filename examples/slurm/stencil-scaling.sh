#!/usr/bin/env bash
# The stencil-scaling study on four nodes of four GPUs: sbatch stencil-scaling.sh
#SBATCH --job-name=stencil-scaling
#SBATCH --nodes=4
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --exclusive
#SBATCH --time=00:30:00
set -euo pipefail

# The hybrid methods compute their slabs on these cores.
export OMP_NUM_THREADS=$SLURM_CPUS_PER_TASK

ranks=1
for ((count = 2; count <= SLURM_NTASKS; count *= 2)); do ranks+=,$count; done

# twinkern deals a node's GPUs out to its ranks, so Slurm must not bind them.
# --kill-on-bad-exit ends the other ranks where one is killed.
srun --mpi=pmix --kill-on-bad-exit --gpu-bind=none --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  twinkern study stencil-scaling --set "ranks=$ranks" -o "scaling-$SLURM_JOB_ID"
