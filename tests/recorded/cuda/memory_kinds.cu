// The first argument chooses one way of giving memory to a kernel. Each prints a sum of its output.
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

constexpr int width = 64;
constexpr int height = 32;
constexpr int n = width * height;

struct Job {
  int count;
  const float* in;
  float scale;
  float* out;
};

__constant__ float weights[4];

__device__ int thread_index() { return blockIdx.x * blockDim.x + threadIdx.x; }

__global__ void twice(const float* in, float* out, size_t count) {
  if (thread_index() < count) out[thread_index()] = 2 * in[thread_index()];
}

__global__ void run_job(Job job) {
  const int i = thread_index();
  if (i < job.count) job.out[i] = job.scale * job.in[i] + weights[i % 4];
}

__global__ void look_back(const float* middle, float* out) {
  out[thread_index()] = middle[thread_index()] - middle[thread_index() - 16];
}

__global__ void fetch(cudaTextureObject_t in, float* out) {
  out[thread_index()] = tex1Dfetch<float>(in, n - 1 - thread_index());
}

__global__ void sample(cudaTextureObject_t in, float* out) {
  out[thread_index()] = tex2D<float>(in, thread_index() % width + 1, thread_index() / width - 1);
}

__global__ void paint(const float* in, cudaSurfaceObject_t out) {
  surf2Dwrite(in[thread_index()] + 1, out, thread_index() % width * 4, thread_index() / width);
}

__global__ void follow(const float** table, float* out) {
  out[thread_index()] = table[0][thread_index()];
}

void require(cudaError_t error) {
  if (error == cudaSuccess) return;
  std::printf("%s\n", cudaGetErrorString(error));
  std::exit(1);
}

cudaTextureObject_t texture_of(const cudaResourceDesc& resource) {
  cudaTextureDesc sampling{};
  sampling.addressMode[0] = sampling.addressMode[1] = cudaAddressModeClamp;
  cudaTextureObject_t texture = 0;
  require(cudaCreateTextureObject(&texture, &resource, &sampling, nullptr));
  return texture;
}

void use_image(const std::string& how, float* in, float* out) {
  const cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
  const size_t row = width * sizeof(float);
  cudaResourceDesc resource{};
  if (how == "linear") {
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {in, format, n * sizeof(float)};
    return fetch<<<n / 128, 128>>>(texture_of(resource), out);
  }
  if (how == "pitched") {
    resource.resType = cudaResourceTypePitch2D;
    resource.res.pitch2D = {in, format, width - 8, height, row};
    return sample<<<n / 128, 128>>>(texture_of(resource), out);
  }
  cudaArray_t& array = resource.res.array.array;
  require(cudaMallocArray(&array, &format, width, height, cudaArraySurfaceLoadStore));
  if (how == "array") {
    require(cudaMemcpy2DToArray(array, 0, 0, in, row, row, height, cudaMemcpyDeviceToDevice));
    return sample<<<n / 128, 128>>>(texture_of(resource), out);
  }
  cudaSurfaceObject_t surface = 0;
  require(cudaCreateSurfaceObject(&surface, &resource));
  paint<<<n / 128, 128>>>(in, surface);
  require(cudaMemcpy2DFromArray(out, row, array, 0, 0, row, height, cudaMemcpyDeviceToDevice));
}

void use_streams(const std::string& how, float* in, float* out) {
  cudaStream_t streams[2];
  for (cudaStream_t& each : streams)
    require(cudaStreamCreateWithFlags(&each, cudaStreamNonBlocking));
  require(cudaDeviceSynchronize());
  if (how == "streams") {
    for (int half = 0; half < 2; ++half)
      twice<<<n / 256, 128, 0, streams[half]>>>(in + half * n / 2, out + half * n / 2, n / 2);
    return;
  }
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t ready = nullptr;
  require(cudaStreamBeginCapture(streams[0], cudaStreamCaptureModeGlobal));
  twice<<<n / 128, 128, 0, streams[0]>>>(in, out, n);
  require(cudaStreamEndCapture(streams[0], &graph));
  require(cudaGraphInstantiate(&ready, graph, 0));
  require(cudaGraphLaunch(ready, streams[0]));
}

int main(int /*count*/, char** words) {
  const std::string how = words[1];
  std::vector<float> host(n);
  for (int i = 0; i < n; ++i) host[i] = 1 + i % 97 * 0.37F;
  float* in = nullptr;
  float* out = nullptr;
  for (float** each : {&in, &out}) {
    if (how == "managed") require(cudaMallocManaged(each, n * sizeof(float)));
    if (how == "mapped") require(cudaHostAlloc(each, n * sizeof(float), cudaHostAllocMapped));
    if (how == "pooled") require(cudaMallocAsync(each, n * sizeof(float), nullptr));
    if (*each == nullptr) require(cudaMalloc(each, n * sizeof(float)));
  }
  require(cudaMemcpy(in, host.data(), n * sizeof(float), cudaMemcpyDefault));
  if (how == "struct") {
    require(cudaMemcpyToSymbol(weights, &host[5], sizeof(weights)));
    run_job<<<n / 128, 128>>>({n, in, 1.5F, out});
  } else if (how == "middle") {
    look_back<<<n / 128 - 1, 128>>>(in + 16, out);
  } else if (how == "linear" || how == "pitched" || how == "array" || how == "surface") {
    use_image(how, in, out);
  } else if (how == "streams" || how == "graph") {
    use_streams(how, in, out);
  } else if (how == "table") {
    const float** table = nullptr;
    require(cudaMalloc(&table, sizeof(in)));
    require(cudaMemcpy(table, &in, sizeof(in), cudaMemcpyHostToDevice));
    follow<<<n / 128, 128>>>(table, out);
    twice<<<n / 128, 128>>>(out, out, n);
  } else {
    twice<<<n / 128, 128>>>(in, out, n);
  }
  require(cudaDeviceSynchronize());
  require(cudaMemcpy(host.data(), out, n * sizeof(float), cudaMemcpyDefault));
  double sum = 0;
  for (int i = 0; i < n - 128; ++i) sum += host[i];
  std::printf("%.3f\n", sum);
}
