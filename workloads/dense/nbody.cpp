#include "workloads/assembled.hpp"
#include "workloads/dense/nbody_solver.hpp"
#include "workloads/dense/workloads.hpp"
#include "workloads/reals.hpp"
#include "workloads/sample.hpp"
#include "workloads/scenes/scenes.hpp"

namespace twinkern::nbody {
namespace {

constexpr std::size_t most_pairs = std::size_t{1} << 27U;

/// Cloud holds random bodies, and the accelerations of some or all, summed in extended precision.
struct Cloud {
  explicit Cloud(const Setup& setup) {
    const std::size_t count = size_of(setup);
    const auto random = [&](std::size_t i, std::size_t part, double scale) {
      return rounded(setup.precision, scale * random_real(setup.seed, 8 * i + part));
    };
    for (std::size_t i = 0; i < count; ++i) {
      // The first and the last body are heavy, so that no tolerance hides a loop that misses one.
      const double mass = (1 + random(i, 3, 0.5)) / static_cast<double>(count) +
                          (i == 0 || i == count - 1 ? 0.02 : 0);
      bodies.positions.push_back(
          {random(i, 0, 1), random(i, 1, 1), random(i, 2, 1), rounded(setup.precision, mass)});
      bodies.velocities.push_back({random(i, 4, 0.5), random(i, 5, 0.5), random(i, 6, 0.5), 0});
    }
    sample = sample_of(count, std::max<std::size_t>(most_pairs / size_of(setup), 64), setup.seed);
    pulls.resize(sample.size());
#pragma omp parallel for schedule(static) if (count > 512)
    for (std::size_t k = 0; k < sample.size(); ++k) pulls[k] = pull_on(bodies.positions[sample[k]]);
  }

  /// Returns an acceleration, and then the sum of its terms' lengths as the scale for errors.
  [[nodiscard]] Quad pull_on(const Quad& own) const {
    std::array<long double, 4> sum{};
    for (const Quad& other : bodies.positions) {
      const Quad apart{other[0] - own[0], other[1] - own[1], other[2] - own[2], 0};
      const double squared = apart[0] * apart[0] + apart[1] * apart[1] + apart[2] * apart[2];
      const double softened = squared + physics.softening * physics.softening;
      const double strength = other[3] / (softened * std::sqrt(softened));
      for (std::size_t axis = 0; axis < 3; ++axis) sum[axis] += strength * apart[axis];
      sum[3] += strength * std::sqrt(squared);
    }
    return {static_cast<double>(sum[0]), static_cast<double>(sum[1]), static_cast<double>(sum[2]),
            static_cast<double>(sum[3])};
  }

  Physics physics;
  Bodies bodies;
  std::vector<std::size_t> sample;
  std::vector<Quad> pulls;
};

class Stepping : public Instance {
 public:
  Stepping(const Cloud& cloud, const Setup& setup, Module& module, const Buffers& buffers)
      : cloud_(cloud),
        epsilon_(epsilon_in(setup.precision)),
        solver_(setup, cloud.physics, module, buffers) {}

  void reset() override { solver_.load(cloud_.bodies); }
  void iterate() override { solver_.step(); }

  std::optional<Verification> verify() override {
    iterate();
    const Bodies& before = cloud_.bodies;
    const Bodies after = solver_.read();
    const std::vector<Quad> pulls = solver_.accelerations();
    const std::size_t count = pulls.size();
    const double step = cloud_.physics.step;
    // A term has about 8 roundings, and the roundings of the sum add up as a random walk.
    Verification verification{
        0, epsilon_ * (16 + std::sqrt(count)),
        cloud_.sample.size() == count
            ? "every acceleration and every move, in one step"
            : "sampled accelerations, the total force and every move, in one step"};
    verification.unit = "relative";
    const auto compare = [&](const char* what, std::size_t i, double value, double expected,
                             double scale) {
      add_error(verification, value == expected ? 0 : std::abs(value - expected) / scale, [&] {
        return fmt::format("the {} {} has {}, and the reference {}", what, i, value, expected);
      });
    };
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t k = 0; k < cloud_.sample.size(); ++k) {
        compare("acceleration of body", cloud_.sample[k], pulls[cloud_.sample[k]][axis],
                cloud_.pulls[k][axis], cloud_.pulls[k][3]);
      }
      long double force = 0;
      double forces = 0;
      for (std::size_t i = 0; i < count; ++i) {
        // Moving a body rounds a few numbers near 1, so its tolerance does not grow with the count.
        const double scale = 4 * epsilon_ / verification.tolerance;
        const double velocity = after.velocities[i][axis];
        compare("velocity of body", i, velocity, before.velocities[i][axis] + step * pulls[i][axis],
                scale * (1 + std::abs(velocity)));
        compare("position of body", i, after.positions[i][axis],
                before.positions[i][axis] + step * velocity, scale);
        force += before.positions[i][3] * pulls[i][axis];
        forces += before.positions[i][3] * std::hypot(pulls[i][0], pulls[i][1], pulls[i][2]);
      }
      compare("total force along axis", axis, static_cast<double>(force), 0, forces);
    }
    return verification;
  }

 private:
  const Cloud& cloud_;
  double epsilon_;
  Solver solver_;
};

}  // namespace
}  // namespace twinkern::nbody

std::shared_ptr<const twinkern::Workload> twinkern::nbody_workload() {
  return assemble<Sharing<nbody::Stepping, nbody::Cloud>>(
      {.name = "nbody",
       .summary = "gravity between all pairs of bodies, by leapfrog",
       .iteration = "time step",
       .precision = Precision::f32,
       .variants =
           {{"matched", "one thread a body; tiles in shared memory", {256, 1, 1}, true},
            {"tuned", "several bodies a thread, and the hardware's rsqrt", {256, 1, 1}, true},
            baseline(host_api, "OpenMP, on the host")},
       .parameters = {{"size", "bodies", 1, 1 << 24, {1 << 12, 1 << 15, 1 << 18}, {500, 2048}},
                      {"bodies", "for each thread", 1, 16, {4}, {4}, "tuned"}},
       .summary_table = Summary{Rate::flops, "A pair counts as 20 operations."},
       .scene = galaxies_scene()},
      nbody::plan_of);
}
