// These tests verify the physics of the diffusion and phase-field models.
#include <numbers>

#include "tests/support/devices.hpp"
#include "tests/support/program.hpp"
#include "tests/support/setups.hpp"
#include "workloads/stencil/solver.hpp"

namespace twinkern::test {
namespace {

using stencil::Point;

struct Grid {
  Point sides;
  std::int64_t fields;
  std::vector<double> values;

  [[nodiscard]] double at(const Point& cell, std::int64_t field = 0) const {
    return values[((cell[2] * sides[1] + cell[1]) * fields + field) * sides[0] + cell[0]];
  }

  [[nodiscard]] std::vector<double> each(const std::function<double(const Point&)>& value) const {
    std::vector<double> all(sides[0] * sides[1] * sides[2]);
    for (std::int64_t i = 0; i < std::ssize(all); ++i)
      all[i] = value({i % sides[0], i / sides[0] % sides[1], i / sides[0] / sides[1]});
    return all;
  }

  [[nodiscard]] double mean(const std::function<double(const Point&)>& value) const {
    long double sum = 0;
    const std::vector<double> all = each(value);
    for (const double one : all) sum += one;
    return static_cast<double>(sum / all.size());
  }

  [[nodiscard]] double mean(std::int64_t field) const {
    return mean([&](const Point& cell) { return at(cell, field); });
  }

  /// Returns the largest absolute value over the cells, or infinity if any value is NaN.
  [[nodiscard]] double largest(const std::function<double(const Point&)>& value) const {
    double most = 0;
    for (const double one : each(value))
      most = std::isnan(one) ? HUGE_VAL : std::max(most, std::abs(one));
    return most;
  }
};

class Stencils : public OnDevice {
 protected:
  using MakeModel = stencil::Model (*)(const twinkern::Setup&);

  /// Returns the grid at the start and the grid after the steps.
  std::pair<Grid, Grid> evolve(MakeModel make, twinkern::Setup setup, Precision precision,
                               const stencil::Start& start, int steps) {
    setup.precision = precision;
    setup.context.architecture = device->info().architecture;
    const stencil::Model model = make(setup);
    Plan plan = stencil::plan_of(model, setup);
    plan.program.options = options;
    const Loaded loaded(*device, plan);
    stencil::Solver solver(model, setup, *loaded.module, loaded.buffers);
    const stencil::Box& box = solver.part().owned;
    const auto now = [&] {
      return Grid{{solver.part().nx(), box.y.size(), box.z.size()},
                  std::ssize(model.fields),
                  solver.read(box.z)};
    };
    solver.load(start);
    Grid first = now();
    EXPECT_EQ(steps % solver.fused(), 0);
    for (std::int64_t pass = 0; pass < steps / solver.fused(); ++pass) solver.pass();
    return {std::move(first), now()};
  }

  Grid diffuse(const std::string& variant, const Dim3& grid, Precision precision, int steps) {
    const Numbers sides{{"nx", grid[0]}, {"ny", grid[1]}, {"nz", grid[2]}};
    return evolve(stencil::diffusion_model, setup_of("diffusion", variant, sides, {{"r", "0.1"}}),
                  precision, stencil::cosine_bell(grid), steps)
        .second;
  }

  std::pair<Grid, Grid> grow(const std::string& variant, std::int64_t size, Precision precision,
                             double centre, int steps, const Words& words = {}) {
    return evolve(stencil::phasefield_model,
                  setup_of("phasefield", variant, {{"size", size}}, words), precision,
                  stencil::crystal_seed({centre, centre, centre}), steps);
  }

  Strings options;
};
ON_EVERY_BACK_END(Stencils);

double wave(std::int64_t at, std::int64_t side) {
  return std::cos(2 * std::numbers::pi * (static_cast<double>(at) + 0.5) /
                  static_cast<double>(side));
}

/// The bell is a sum of eight products of cosines, each of which a step multiplies by a constant.
double discrete_bell(const Point& cell, const Point& sides, double r, int steps) {
  double sum = 0;
  for (unsigned axes = 0; axes < 8; ++axes) {
    double term = 1;
    double gain = 1;
    for (unsigned axis = 0; axis < 3; ++axis) {
      if ((axes >> axis & 1U) == 0) continue;
      term *= -wave(cell[axis], sides[axis]);
      gain -= 4 * r * std::pow(std::sin(std::numbers::pi / static_cast<double>(sides[axis])), 2);
    }
    sum += term * std::pow(gain, steps);
  }
  return sum;
}

TEST_P(Stencils, DiffusionFollowsTheExactDiscreteSolution) {
  for (const char* variant : {"matched", "tuned"}) {
    for (const auto& [precision, tolerance] :
         {std::pair{Precision::f64, 3e-13}, {Precision::f32, 1e-5}}) {
      const Grid grid = diffuse(variant, {37, 22, 19}, precision, 100);
      EXPECT_LT(grid.largest([&](const Point& cell) {
        return grid.at(cell) - discrete_bell(cell, grid.sides, 0.1, 100);
      }),
                tolerance)
          << variant;
    }
  }
}

TEST_P(Stencils, FusedStepsFollowItOnGridsThinnerThanTheirOverlap) {
  for (const std::int64_t fuse : {1, 2, 4}) {
    for (const Dim3& sides : {Dim3{25, 3, 2}, Dim3{2, 49, 7}}) {
      const Numbers numbers{
          {"nx", sides[0]}, {"ny", sides[1]}, {"nz", sides[2]}, {"fuse", fuse}, {"planes", 3}};
      const Grid grid =
          evolve(stencil::diffusion_model, setup_of("diffusion", "tuned", numbers, {{"r", "0.1"}}),
                 Precision::f64, stencil::cosine_bell(sides), 12)
              .second;
      EXPECT_LT(grid.largest([&](const Point& cell) {
        return grid.at(cell) - discrete_bell(cell, grid.sides, 0.1, 12);
      }),
                1e-13)
          << fuse << " on " << format_dim(sides);
    }
  }
}

TEST_P(Stencils, DiffusionConvergesAtSecondOrder) {
  // The exact solution is for a cube of side 1 with kappa = 0.1, at t = 1/8.
  const double amplitude = std::exp(-0.1 * std::pow(2 * std::numbers::pi, 2) / 8);
  double before = 0;
  for (const auto& [side, expected] : {std::pair{16U, 2.42e-3}, {32U, 6.02e-4}, {64U, 1.50e-4}}) {
    const Grid grid =
        diffuse("tuned", {side, side, side}, Precision::f64, static_cast<int>(side * side / 8));
    const double error = std::sqrt(grid.mean([&](const Point& cell) {
      double exact = 1;
      for (const std::int64_t at : cell) exact *= 1 - amplitude * wave(at, grid.sides[0]);
      return std::pow(grid.at(cell) - exact, 2);
    }));
    EXPECT_NEAR(error / expected, 1, 0.004) << side;
    if (before > 0) {
      EXPECT_NEAR(std::log2(before / error), 2, 0.015);
    }
    before = error;
  }
}

/// Returns the distance from the corner to where phi falls through 1/2, along the diagonal of the
/// first `axes` axes.
double radius(const Grid& grid, std::size_t axes) {
  const auto phi = [&](std::int64_t i) { return grid.at({i, axes > 1 ? i : 0, axes > 2 ? i : 0}); };
  std::int64_t i = 0;
  while (i + 2 < grid.sides[0] && phi(i + 1) >= 0.5) ++i;
  return (static_cast<double>(i) + 0.5 + (phi(i) - 0.5) / (phi(i) - phi(i + 1))) *
         std::sqrt(static_cast<double>(axes));
}

double swapped_axes_gap(const Grid& grid) {
  return grid.largest([&](const Point& cell) {
    const auto [x, y, z] = cell;
    return std::abs(grid.at(cell) - grid.at({y, x, z})) +
           std::abs(grid.at(cell) - grid.at({y, z, x}));
  });
}

TEST_P(Stencils, ADendriteGrowsToItsKnownShape) {
  // Ahead of the front, phi falls through the subnormals, which makes a CPU three times slower.
  if (GetParam() == "cuda_emulator") options = {"-ftz=true"};
  if (GetParam() == "opencl_cpu") options = {"-cl-denorms-are-zero"};
  const auto [seed, crystal] = grow("tuned", 64, Precision::f32, 0, 3000);
  const Grid& grid = crystal;
  EXPECT_NEAR(radius(grid, 1), 51.18, 0.01);
  EXPECT_NEAR(radius(grid, 2), 28.10, 0.01);
  EXPECT_NEAR(radius(grid, 3), 23.54, 0.01);
  EXPECT_NEAR(grid.mean(0), 0.060044, 3e-6);
  EXPECT_LE(grid.largest([&](const Point& cell) { return grid.at(cell) - 0.5; }), 0.5 + 1e-6);
  EXPECT_LT(swapped_axes_gap(grid), 2e-5);
  EXPECT_NEAR(grid.mean(1) / seed.mean(1), 1, 1e-5);
  // Nothing remelts: the core and an arm's axis are solid.
  EXPECT_LT(grid.largest([&](const Point& cell) {
    const bool is_within =
        std::hypot(cell[0], cell[1], cell[2]) < 16 || (cell[0] < 40 && cell[1] < 2 && cell[2] < 2);
    return is_within ? 1 - grid.at(cell) : 0;
  }),
            0.01);
}

TEST_P(Stencils, InF64SoluteAndSymmetryAreKeptToRounding) {
  for (const char* variant : {"matched", "tuned"}) {
    const auto [seed, crystal] = grow(variant, 30, Precision::f64, 15, 200);
    const Grid& grid = crystal;
    EXPECT_GT(grid.mean(0), 1.3 * seed.mean(0)) << "it must have grown";
    EXPECT_NEAR(grid.mean(1) / seed.mean(1), 1, 1e-12);
    EXPECT_LT(swapped_axes_gap(grid), 1e-13);
    EXPECT_LT(grid.largest([&](const Point& cell) {
      return grid.at(cell) - grid.at({29 - cell[0], cell[1], cell[2]});
    }),
              1e-13);
  }
}

TEST_P(Stencils, WithoutAnisotropyTheCrystalStaysRound) {
  const Grid round = grow("matched", 24, Precision::f32, 0, 400, {{"gamma", "0"}}).second;
  EXPECT_NEAR(radius(round, 1) / radius(round, 3), 1, 0.03);
  const Grid pointed = grow("matched", 24, Precision::f32, 0, 400).second;
  EXPECT_GT(radius(pointed, 1) / radius(pointed, 3), 1.15);
}

TEST_P(Stencils, TheLongestStepThatIsAllowedIsStable) {
  for (const auto& [gamma, refused] : {std::pair{"0", "15"}, {"0.04", "14"}, {"0.06", "14"}}) {
    std::string limit;
    try {
      setup_of("phasefield", "tuned", {}, {{"gamma", gamma}, {"dt", refused}});
    } catch (const InputError& error) {
      const Strings words = split(error.what(), ' ');
      limit = words.at(words.size() - 2);
    }
    const Grid grid =
        grow("tuned", 24, Precision::f32, 0, 1000, {{"gamma", gamma}, {"dt", limit}}).second;
    EXPECT_LE(grid.largest([&](const Point& cell) { return grid.at(cell) - 0.5; }), 0.501)
        << gamma << ": " << limit;
  }
}

}  // namespace
}  // namespace twinkern::test
