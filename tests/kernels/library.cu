// Makes nvcc write much real PTX.
#include <thrust/device_vector.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

#include <cub/device/device_reduce.cuh>

void work(thrust::device_vector<int>& keys, void* scratch, size_t& bytes, double* values) {
  thrust::sort(keys.begin(), keys.end());
  thrust::inclusive_scan(keys.begin(), keys.end(), keys.begin());
  cub::DeviceReduce::Max(scratch, bytes, values, values, 1000);
}
