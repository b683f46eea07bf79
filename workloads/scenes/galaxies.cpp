#include <numbers>

#include "core/util/random.hpp"
#include "workloads/assembled.hpp"
#include "workloads/dense/nbody_solver.hpp"
#include "workloads/scenes/scenes.hpp"

namespace twinkern {

namespace {

using nbody::Quad;

/// Gives two discs of mass 1 on a close, bound orbit. Each turns the way that they pass, which
/// draws long tails. A disc's first body is its core, with four fifths of the mass.
nbody::Bodies two_discs(std::size_t count, std::uint64_t seed, const nbody::Physics& physics) {
  constexpr double core = 0.8;
  constexpr double inner = 0.12;
  constexpr double outer = 0.7;
  nbody::Bodies bodies;
  for (std::size_t i = 0; i < count; ++i) {
    const double side = i % 2 == 0 ? 1 : -1;
    Quad position{1.3 * side, 0, 0, core};
    Quad velocity{-0.2 * side, 0.42 * side, 0, 0};
    if (i >= 2) {
      const double within = (1 + random_real(seed, 3 * i)) / 2;
      const double r = inner + (outer - inner) * within;
      const double angle = std::numbers::pi * random_real(seed, 3 * i + 1);
      const double speed = r * std::sqrt((core + (1 - core) * within) /
                                         std::pow(std::hypot(r, physics.softening), 3));
      position = {position[0] + r * std::cos(angle), r * std::sin(angle),
                  0.03 * random_real(seed, 3 * i + 2),
                  2 * (1 - core) / static_cast<double>(count - 2)};
      velocity[0] -= speed * std::sin(angle);
      velocity[1] += speed * std::cos(angle);
    }
    bodies.positions.push_back(position);
    bodies.velocities.push_back(velocity);
  }
  return bodies;
}

Field part_of(const std::string& name, const std::vector<Quad>& quads, std::size_t first,
              std::size_t components) {
  Field field{name, components};
  for (const Quad& quad : quads)
    field.values.insert(field.values.end(), quad.begin() + first,
                        quad.begin() + first + components);
  return field;
}

class Galaxies : public Scene {
 public:
  Galaxies(const Setup& setup, Module& module, const Buffers& buffers)
      : precision_(setup.precision),
        start_(two_discs(size_of(setup), setup.seed, physics_)),
        solver_(setup, physics_, module, buffers) {
    view = {View::Kind::bodies, -2.6, 2.6};
    step_time = physics_.step;
    usual_steps = 600;
    legend = "the bodies from above, brighter where they crowd, with x and y from -2.6 to 2.6";
  }

  void rewind() override { solver_.load(start_); }
  void step() override { solver_.step(); }

  Snapshot snapshot() override {
    const nbody::Bodies now = solver_.read();
    return {
        .precision = precision_,
        .fields = {part_of("position", now.positions, 0, 3), part_of("mass", now.positions, 3, 1),
                   part_of("velocity", now.velocities, 0, 3)}};
  }

 private:
  nbody::Physics physics_{.softening = 1.0 / 16, .step = 1.0 / 128};
  Precision precision_;
  nbody::Bodies start_;
  nbody::Solver solver_;
};

}  // namespace

SceneInfo galaxies_scene() {
  return {4096, 4096,
          [](const Setup& setup, Module& module, const Buffers& buffers,
             bool /*mirrored*/) -> std::unique_ptr<Scene> {
            return std::make_unique<Galaxies>(setup, module, buffers);
          }};
}

}  // namespace twinkern
