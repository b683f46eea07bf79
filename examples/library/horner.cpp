// A workload of one's own, with a CPU reference: 1 + x + ... + x^degree, by Horner's rule.
//   horner run horner --set degree=8,64
#include <cmath>
#include <limits>
#include <random>
#include <twinkern/twinkern.hpp>

namespace {

constexpr const char* cuda = R"(
extern "C" __global__ void horner(const float* x, float* y, int n) {
  const int i = blockIdx.x * blockDim.x + threadIdx.x;
  if (i >= n) return;
  float sum = 1;
  for (int k = 0; k < DEGREE; ++k) sum = sum * x[i] + 1;
  y[i] = sum;
})";

constexpr const char* opencl = R"(
__kernel void horner(__global const float* x, __global float* y, int n) {
  const int i = get_global_id(0);
  if (i >= n) return;
  float sum = 1;
  for (int k = 0; k < DEGREE; ++k) sum = sum * x[i] + 1;
  y[i] = sum;
})";

std::vector<float> inputs(const twinkern::Case& which) {
  std::mt19937_64 engine(which.seed);
  std::uniform_real_distribution<float> uniform(0, 0.5F);
  std::vector<float> x(which.parameters.at("size"));
  for (float& value : x) value = uniform(engine);
  return x;
}

class Horner : public twinkern::Workload {
 public:
  [[nodiscard]] twinkern::Info info() const override {
    return {"horner", "a geometric series", {{"size", {1000, 1 << 20}}, {"degree", {16}}}};
  }

  [[nodiscard]] twinkern::Plan plan(const twinkern::Case& which) const override {
    using twinkern::Argument;
    const auto n = static_cast<std::uint64_t>(which.parameters.at("size"));
    const std::int64_t degree = which.parameters.at("degree");
    if (which.f64) throw twinkern::Skip("horner is written for f32");
    if (n > 1U << 30U || degree < 0)
      throw twinkern::Skip("horner takes up to 2^30 values, and a degree from 0");
    twinkern::Plan plan;
    plan.cuda = cuda;
    plan.opencl = opencl;
    plan.defines = {{"DEGREE", std::to_string(degree)}};
    plan.buffers = {{"x", n * sizeof(float)}, {"y", n * sizeof(float)}};
    plan.launches = {
        {"horner",
         {n, 1, 1},
         {Argument::buffer("x"), Argument::buffer("y"), Argument::value(static_cast<int>(n))}}};
    plan.bytes = 8 * static_cast<double>(n);
    plan.flops = 2 * static_cast<double>(n) * static_cast<double>(degree);
    return plan;
  }

  void initialise(const twinkern::Case& which, twinkern::Memory& memory) const override {
    memory.write("x", inputs(which));
  }

  std::optional<twinkern::Check> verify(const twinkern::Case& which,
                                        twinkern::Memory& memory) const override {
    const std::vector<float> x = inputs(which);
    const std::vector<float> y = memory.read<float>("y");
    const auto terms = static_cast<double>(which.parameters.at("degree") + 1);
    // A step adds an error of one epsilon at most, and halves the earlier ones.
    twinkern::Check check{0, 2 * std::numeric_limits<float>::epsilon(), "every value"};
    for (std::size_t i = 0; i < x.size() && !std::isnan(check.error); ++i) {
      const double error = std::abs(y[i] - (1 - std::pow(x[i], terms)) / (1.0 - x[i]));
      if (error <= check.error) continue;
      check.error = error;
      check.worst = "y[" + std::to_string(i) + "] is " + std::to_string(y[i]);
    }
    return check;
  }
};

}  // namespace

int main(int argc, char** argv) { return twinkern::main(argc, argv, {std::make_shared<Horner>()}); }
