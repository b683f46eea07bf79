#include <fmt/core.h>

#include <cmath>

#include "core/util/random.hpp"
#include "tests/support/devices.hpp"

// CUDA builds its mathematical functions from the approximate instructions, so the errors of these
// must suit it as the card's do.
namespace twinkern::test {
namespace {

/// The errors are those of the CUDA C++ Programming Guide, in units in the last place.
struct LibraryFunction {
  const char* call;
  long double (*exact)(long double x);
  int single_error;
  int double_error;
};

const std::array<LibraryFunction, 11> library_functions{
    {{"exp(x)", [](long double x) { return std::exp(x); }, 2, 1},
     {"log(x)", [](long double x) { return std::log(x); }, 1, 1},
     {"sin(x)", [](long double x) { return std::sin(x); }, 2, 2},
     {"tan(x)", [](long double x) { return std::tan(x); }, 4, 2},
     {"atan(x)", [](long double x) { return std::atan(x); }, 2, 2},
     {"tanh(x)", [](long double x) { return std::tanh(x); }, 2, 1},
     {"erf(x)", [](long double x) { return std::erf(x); }, 2, 2},
     {"cbrt(x)", [](long double x) { return std::cbrt(x); }, 1, 1},
     {"rsqrt(x)", [](long double x) { return 1 / std::sqrt(x); }, 2, 1},
     {"pow(x, Real(-1.75))", [](long double x) { return std::pow(x, -1.75L); }, 4, 2},
     {"fmod(x, Real(0.375))", [](long double x) { return std::fmod(x, 0.375L); }, 0, 0}}};

template <class Real>
bool is_within_ulps(Real found, long double exact, int ulps) {
  const auto nearest = static_cast<Real>(exact);
  for (int step = 0; step < ulps; ++step) found = std::nextafter(found, nearest);
  return found == nearest || (std::isnan(found) && std::isnan(nearest));
}

class MathLibrary : public OnDevice {
 protected:
  template <class Real>
  void expect_stated_errors(const char* type, int LibraryFunction::* error) {
    constexpr std::size_t count = 2048;
    std::string body;
    for (const LibraryFunction& function : library_functions)
      body += fmt::format("*to++ = {};", function.call);
    const std::string source = fmt::format(
        R"(using Real = {};
        extern "C" __global__ void evaluate(const Real* from, Real* to) {{
          const int i = blockIdx.x * 32 + threadIdx.x;
          const Real x = from[i];
          to += i * {};
          {}
        }})",
        type, library_functions.size(), body);
    std::vector<Real> inputs(count);
    for (std::size_t k = 0; k < count; ++k) {
      const auto digits = static_cast<Real>(static_cast<std::int64_t>(random_bits(0, k)));
      inputs[k] = std::ldexp(digits, static_cast<int>(k % 64) - 90);
    }
    const auto from = holding(inputs);
    const auto to = holding(std::vector<Real>(count * library_functions.size()));
    const auto module = device->load(
        device->compiler().compile({"math", {{Language::cuda, source}}, {"evaluate"}, {}}));
    module->bind({"evaluate", {count / 32, 1, 1}, {32, 1, 1}, {from.get(), to.get()}})->enqueue();
    const auto results = to->template read<Real>(count * library_functions.size());
    for (std::size_t k = 0; k < results.size(); ++k) {
      const LibraryFunction& function = library_functions[k % library_functions.size()];
      const Real x = inputs[k / library_functions.size()];
      ASSERT_TRUE(is_within_ulps(results[k], function.exact(x), function.*error))
          << fmt::format("{} gives {} for {}", function.call, results[k], x);
    }
  }
};

TEST_P(MathLibrary, KeepsToItsStatedErrors) {
  expect_stated_errors<float>("float", &LibraryFunction::single_error);
  expect_stated_errors<double>("double", &LibraryFunction::double_error);
}

INSTANTIATE_TEST_SUITE_P(Cpu, MathLibrary, testing::Values("cuda_emulator"), name_by_parameter);
INSTANTIATE_TEST_SUITE_P(Gpu, MathLibrary, testing::Values("cuda_gpu"), name_by_parameter);

}  // namespace
}  // namespace twinkern::test
