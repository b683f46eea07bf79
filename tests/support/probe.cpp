#include "tests/support/probe.hpp"

namespace twinkern::test {
namespace {

constexpr const char* cuda = R"(
extern "C" __global__ void builtins(float* out, int dimensions) {
  extern __shared__ int both[];
  __shared__ int fixed[24];
  const int t = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
  const int group = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
  both[t] = t;
  both[24 + t] = 100 * group;
  fixed[t] = 10000 * (gridDim.x * blockDim.x + gridDim.y * blockDim.y + gridDim.z * blockDim.z);
  __syncthreads();
  out[24 * group + t] = both[23 - t] + both[47 - t] + fixed[23 - t] + dimensions - 3;
}
extern "C" __global__ void from_constant(float* out, const float* in) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  out[t] = t * in[0];
}
extern "C" __global__ void loop(float* out, const float* in) {
  const int t = blockIdx.x * blockDim.x + threadIdx.x;
  float x = 0;
#pragma unroll 1
  for (int k = 0; k < t; ++k) x = fmaf(x, in[k], 1);
  out[t] = x;
})";

constexpr const char* opencl = R"(
__kernel void builtins(__global float* out, __local int* a, int dimensions, __local int* b) {
  __local int fixed[24];
  const int t = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
  const int group = (get_group_id(2) * get_num_groups(1) + get_group_id(1)) * get_num_groups(0) + get_group_id(0);
  int rest = dimensions - get_work_dim();
  for (int k = 0; k < dimensions; ++k)
    rest += get_global_offset(k) + get_global_id(k) - get_group_id(k) * get_local_size(k) - get_local_id(k);
  a[t] = t;
  b[t] = 100 * group;
  fixed[t] = 10000 * (get_global_size(0) + get_global_size(1) + get_global_size(2));
  barrier(CLK_LOCAL_MEM_FENCE);
  out[24 * group + t] = a[23 - t] + b[23 - t] + fixed[23 - t] + rest;
}
__kernel void from_constant(__global float* out, __constant float* in) {
  out[get_global_id(0)] = (int)get_global_id(0) * in[0];
}
__kernel void loop(__global float* out, __global const float* in) {
  const int t = get_global_id(0);
  float x = 0;
#pragma unroll 1
  for (int k = 0; k < t; ++k) x = fma(x, in[k], 1.0f);
  out[t] = x;
})";

constexpr std::size_t threads = 720;

std::string kernel_of(const Setup& setup) {
  return setup.variant == "constant" ? "from_constant" : setup.variant;
}

class Probing : public Instance {
 public:
  Probing(const Setup& setup, Module& module, const Buffers& buffers)
      : is_builtins_(setup.variant == "builtins"),
        out_(*buffers.at("out")),
        in_(*buffers.at("in")),
        kernel_(module.bind(
            is_builtins_ ? Launch{"builtins",
                                  {2, 3, 5},
                                  {4, 3, 2},
                                  {&out_, SharedBytes{96}, scalar(3), SharedBytes{96}}}
                         : Launch{kernel_of(setup), {15, 1, 1}, {48, 1, 1}, {&out_, &in_}})) {}

  void reset() override {
    out_.poison();
    in_.write(std::vector<float>(threads, 1));
  }
  void iterate() override { kernel_->enqueue(); }

  std::optional<Verification> verify() override {
    iterate();
    const auto values = out_.read<float>(threads);
    WorstError worst;
    for (std::size_t i = 0; i < threads; ++i) {
      const std::size_t expected = is_builtins_ ? 23 - i % 24 + 100 * (i / 24) + 270000 : i;
      worst.add(values[i], static_cast<double>(expected), i);
    }
    return Verification{worst.error, 0, "every value",
                        std::to_string(worst.index) + " is " + std::to_string(worst.value)};
  }

 private:
  bool is_builtins_;
  Buffer& out_;
  Buffer& in_;
  std::unique_ptr<Kernel> kernel_;
};

class Exact : public Problem {
 public:
  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override {
    return std::make_unique<Probing>(setup, module, buffers);
  }
};

class Probe : public Workload {
 public:
  [[nodiscard]] WorkloadInfo info() const override {
    return {"probe",
            "",
            "launch",
            Precision::f32,
            3,
            {{"builtins", "", {4, 3, 2}, true},
             {"constant", "", {48, 1, 1}, true},
             {"loop", "", {48, 1, 1}, true}},
            {}};
  }
  [[nodiscard]] Plan plan(const Setup& setup) const override {
    return {{"probe", {{Language::cuda, cuda}, {Language::opencl, opencl}}, {kernel_of(setup)}},
            {{"out", 4 * threads}, {"in", 4 * threads}}};
  }
  [[nodiscard]] std::unique_ptr<Problem> problem(const Setup& /*setup*/) const override {
    return std::make_unique<Exact>();
  }
};

}  // namespace

std::shared_ptr<const Workload> probe_workload() { return std::make_shared<Probe>(); }

}  // namespace twinkern::test
