// These tests cover the workloads' references and verification, and the N-body physics.
#include <numbers>

#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"
#include "tests/support/setups.hpp"
#include "workloads/dense/fft_reference.hpp"
#include "workloads/dense/gemm_reference.hpp"
#include "workloads/dense/nbody_solver.hpp"

namespace twinkern::test {
namespace {

struct Mistake {
  std::string workload;
  std::string variant;
  Numbers numbers;
  std::string right;
  std::string wrong;
};

class PlantedMistakes : public OnDevice {};
INSTANTIATE_TEST_SUITE_P(Cpu, PlantedMistakes, testing::Values("cuda_emulator"), name_by_parameter);

TEST_P(PlantedMistakes, FailVerification) {
  const Catalogue catalogue = builtin_catalogue();
  const std::vector<Mistake> mistakes{
      {"diffusion", "matched", {}, "y < ny - 1 ? NX", "y < ny - 2 ? NX"},
      {"diffusion", "tuned", {{"fuse", 1}}, "nz - 1 - first", "nz - 2 - first"},
      {"diffusion", "tuned", {}, "2 * n - 1 - i", "max(2 * n - 2 - i, 0)"},
      {"fdtd", "tuned", {{"size", 49}}, "(kept < L - 2 ? kept : L - 2)", "kept"},
      {"fdtd", "tuned", {{"size", 49}}, "(TILE_X - 2 * TK_FUSE)", "(TILE_X - 2 * TK_FUSE + 1)"},
      {"phasefield", "matched", {}, "(n1 - s)", "(n1 - s * 1.001f)"},
      {"phasefield", "tuned", {}, "ALONG_Z(j, i) + ALONG_Z(j, i + 1)", "2 * ALONG_Z(j, i)"},
      {"phasefield", "tuned", {}, "bottom[j][i] = top;", "bottom[j][i].phase = top.phase;"},
      {"sgemm", "tuned", {{"size", 67}}, "if (row + i < m)", "if (row + i < m - 1)"},
      {"sgemm", "tensor", {{"size", 20}, {"k", 2}}, "multiply(terms, a[1], b[1], second);", ""},
      {"nbody",
       "tuned",
       {{"size", 301}},
       "first + lane < n ? shifted",
       "first + lane < n - 1 ? shifted"},
      {"nbody", "matched", {{"size", 301}}, "position.z += step", "position.z -= step"},
      {"fft", "tuned", {{"size", 256}, {"batch", 3}}, "0.38268343236508977173", "0.3827"},
      {"stream", "tuned", {{"size", 5003}}, "i < n; i += TK_BLOCK", "i < n - 1; i += TK_BLOCK"},
      {"transfer", "pinned", {{"size", 999}}, "own += bytes[i]", "own += bytes[i / 2]"},
      {"launch", "matched", {}, "atomicAdd(count, 1)", "*count = 1"},
      {"atomics", "atomic", {{"size", 999}}, "< n) atomicAdd", "<= n) atomicAdd"},
      {"atomics", "racy", {{"size", 999}}, "*count += 1", "*count += 0"},
      {"banks", "matched", {{"stride", 2}}, "lane % 32 * stride", "lane % 32"},
      {"coalescing", "matched", {{"offset", 1}}, "i * stride + offset", "i * stride"},
      {"memspaces", "constant", {}, "previous[n - 1 - i]", "previous[i]"},
      {"ieee", "matched", {}, "= rsqrt(x);", "= sqrt(x);"},
      {"ieee", "matched", {}, "out[4] = infinite - infinite;", ""}};
  for (const Mistake& mistake : mistakes) {
    const Workload& workload = find_workload(catalogue, mistake.workload);
    twinkern::Setup setup = setup_of(mistake.workload, mistake.variant, mistake.numbers);
    setup.context.architecture = device->info().architecture;
    Plan plan = workload.plan(setup);
    std::string& source = plan.program.sources.at(Language::cuda);
    ASSERT_THAT(source, HasSubstr(mistake.right));
    source = replace_all(source, mistake.right, mistake.wrong);
    const Loaded loaded(*device, plan);
    const auto problem = workload.problem(setup);
    const auto instance = problem->instantiate(setup, *loaded.module, loaded.buffers);
    instance->reset();
    const Verification verification = present(instance->verify());
    EXPECT_FALSE(verification.passed()) << mistake.workload << ": " << mistake.wrong;
    EXPECT_NE(verification.worst, "");
  }
}

std::vector<float> product_in_f32(const gemm::Reference& reference, std::uint32_t kept_bits) {
  const auto cut = [&](float value) {
    return std::bit_cast<float>((std::bit_cast<std::uint32_t>(value) + ~kept_bits / 2) & kept_bits);
  };
  const std::size_t m = reference.product.m;
  const std::size_t k = reference.product.k;
  std::vector<float> c(reference.c.size());
  for (std::size_t j = 0; j < c.size() / m; ++j) {
    for (std::size_t p = 0; p < k; ++p) {
      for (std::size_t i = 0; i < m; ++i)
        c[j * m + i] += cut(reference.a[p * m + i]) * cut(reference.b[j * k + p]);
    }
  }
  return c;
}

gemm::Reference reference_for(std::int64_t m, std::int64_t n, std::int64_t k) {
  return gemm::Reference(setup_of("sgemm", "naive", {{"m", m}, {"n", n}, {"k", k}}));
}

TEST(GemmReference, TellsTrueF32FromTf32) {
  for (const std::int64_t k : {3, 8192, 100000}) {
    const gemm::Reference reference = reference_for(16, 16, k);
    EXPECT_TRUE(reference.verify(product_in_f32(reference, ~0U)).passed()) << k;
    EXPECT_FALSE(reference.verify(product_in_f32(reference, ~0U << 13U)).passed()) << k;
  }
}

TEST(GemmReference, FindsAWrongElementOutsideItsSample) {
  const gemm::Reference reference = reference_for(700, 600, 700);
  std::vector<float> c = product_in_f32(reference, ~0U);
  EXPECT_TRUE(reference.verify(c).passed());
  std::size_t by_rows = 0;
  for (std::size_t at = 1234; at < c.size(); at += 40009) {
    c[at] += 0.05F;
    const Verification verification = reference.verify(c);
    EXPECT_FALSE(verification.passed());
    by_rows += verification.worst.starts_with("the signed sum") ? 1 : 0;
    c[at] -= 0.05F;
  }
  EXPECT_GT(by_rows, 0U);
}

TEST(FftReference, IsTheSumThatDefinesIt) {
  std::vector<fft::Complex> signal;
  signal.reserve(64);
  for (int i = 0; i < 64; ++i) signal.emplace_back(std::sin(i * i), std::cos(3 * i));
  std::vector<fft::Complex> spectrum = signal;
  fft::transform_in_place(spectrum, {8, 2, 4});
  for (int k = 0; k < 64; ++k) {
    fft::Complex sum;
    for (int i = 0; i < 64; ++i) {
      const int eighths = k % 8 * (i % 8) + 4 * (k / 8 % 2) * (i / 8 % 2) + 2 * (k / 16) * (i / 16);
      sum += signal[i] * std::polar(1.0, -std::numbers::pi * (eighths % 8) / 4);
    }
    EXPECT_LT(std::abs(spectrum[k] - sum), 1e-13) << k;
  }
}

class Gravity : public OnDevice {
 protected:
  /// Returns one snapshot of the bodies after every `stride` steps.
  std::vector<nbody::Bodies> follow(const std::string& variant, const nbody::Bodies& start,
                                    const nbody::Physics& physics, int snapshots, int stride) {
    twinkern::Setup setup{
        variant, Precision::f64, {8, 1, 1}, {{"size", start.positions.size()}, {"bodies", 2}}};
    setup.context.architecture = device->info().architecture;
    const Loaded loaded(*device, nbody::plan_of(setup));
    nbody::Solver solver(setup, physics, *loaded.module, loaded.buffers);
    solver.load(start);
    std::vector<nbody::Bodies> seen;
    while (std::ssize(seen) < snapshots) {
      for (int step = 0; step < stride; ++step) solver.step();
      nbody::Bodies& now = seen.emplace_back(solver.read());
      // Positions and velocities are moved back to the time at which the last forces were computed.
      const std::vector<nbody::Quad> pulls = solver.accelerations();
      for (std::size_t at = 0; at < 3 * pulls.size(); ++at) {
        now.positions[at / 3][at % 3] -= physics.step * now.velocities[at / 3][at % 3];
        now.velocities[at / 3][at % 3] -= physics.step / 2 * pulls[at / 3][at % 3];
      }
    }
    return seen;
  }
};
ON_EVERY_BACK_END(Gravity);

double energy_of(const nbody::Bodies& bodies, double softening) {
  double energy = 0;
  for (std::size_t i = 0; i < bodies.positions.size(); ++i) {
    const auto& [x, y, z, mass] = bodies.positions[i];
    const nbody::Quad& v = bodies.velocities[i];
    energy += mass * (v[0] * v[0] + v[1] * v[1] + v[2] * v[2]) / 2;
    for (const nbody::Quad& other : std::span(bodies.positions).first(i))
      energy -= mass * other[3] /
                std::hypot(std::hypot(x - other[0], y - other[1], z - other[2]), softening);
  }
  return energy;
}

TEST_P(Gravity, TwoBodiesOrbitInKeplersPeriod) {
  // Masses of 3/4 and 1/4 at a distance of 1 have an orbital period of 2 pi.
  const double step = 2 * std::numbers::pi / 1000;
  const double lag = step / 2;
  const nbody::Bodies start{{{-0.25, 0, 0, 0.75}, {0.75, 0, 0, 0.25}},
                            {{-0.25 * lag, -0.25, 0, 0}, {0.75 * lag, 0.75, 0, 0}}};
  const auto seen = follow("tuned", start, {1e-6, step}, 4, 250);
  for (std::size_t quarter = 0; quarter < 4; ++quarter) {
    const double angle = step * static_cast<double>(250 * quarter + 249);
    EXPECT_NEAR(seen[quarter].positions[1][0], 0.75 * std::cos(angle), 1e-4);
    EXPECT_NEAR(seen[quarter].positions[1][1], 0.75 * std::sin(angle), 1e-4);
  }
}

TEST_P(Gravity, ACloudKeepsItsMomentumAndEnergy) {
  nbody::Bodies start;
  for (int i = 0; i < 37; ++i) {
    start.positions.push_back(
        {std::sin(i * i), std::sin(5 * i), std::cos(7 * i * i), (1.0 + i % 3) / 74});
    start.velocities.push_back({0.3 * std::cos(i * i), 0.3 * std::sin(3 * i * i), 0.1, 0});
  }
  const nbody::Physics physics{0.125, 1.0 / 128};
  for (const char* variant : {"matched", "tuned"}) {
    const auto seen = follow(variant, start, physics, 10, 60);
    for (const nbody::Bodies& now : seen) {
      EXPECT_NEAR(energy_of(now, physics.softening) / energy_of(seen[0], physics.softening), 1,
                  1e-3);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        double gained = 0;
        for (std::size_t i = 0; i < start.positions.size(); ++i)
          gained += start.positions[i][3] * (now.velocities[i][axis] - start.velocities[i][axis]);
        EXPECT_NEAR(gained, 0, 1e-13);
      }
    }
    EXPECT_GT(std::abs(seen.back().velocities[0][2] - 0.1), 0.01) << "the bodies must have pulled";
  }
}

}  // namespace
}  // namespace twinkern::test
