#include "workloads/real_parameter.hpp"
#include "workloads/scenes/scenes.hpp"
#include "workloads/stencil/solver.hpp"

namespace twinkern {

namespace {

class OnGrid : public Scene {
 public:
  OnGrid(const stencil::Model& model, const Setup& setup, Module& module, const Buffers& buffers,
         bool mirrored)
      : names_(model.fields),
        precision_(setup.precision),
        mirrored_(mirrored),
        solver_(model, setup, module, buffers) {}

  void rewind() override { solver_.load(start); }
  void step() override { solver_.pass(); }

  /// A closed wall is a mirror, so an eighth of a symmetric field stands for all of it.
  Snapshot snapshot() override {
    const Dim3& own = solver_.part().grid;
    const Dim3 whole = shown_grid();
    const auto folded = [&](std::uint64_t at, std::size_t axis) {
      if (!mirrored_) return at;
      return at < own[axis] ? own[axis] - 1 - at : at - own[axis];
    };
    Snapshot taken{whole, spacing, 0, precision_};
    for (const std::string& name : names_)
      taken.fields.emplace_back(Field{name}).values.reserve(whole[0] * whole[1] * whole[2]);
    for (std::uint64_t z = 0; z < whole[2]; ++z) {
      const auto at = static_cast<std::int64_t>(folded(z, 2));
      const std::vector<double> plane = solver_.read({at, at + 1});
      for (std::size_t field = 0; field < names_.size(); ++field) {
        for (std::uint64_t y = 0; y < whole[1]; ++y) {
          const double* row = &plane[(folded(y, 1) * names_.size() + field) * own[0]];
          for (std::uint64_t x = 0; x < whole[0]; ++x)
            taken.fields[field].values.push_back(row[folded(x, 0)]);
        }
      }
    }
    return taken;
  }

  [[nodiscard]] Dim3 shown_grid() const {
    Dim3 grid = solver_.part().grid;
    for (std::uint64_t& side : grid) side *= mirrored_ ? 2 : 1;
    return grid;
  }

  stencil::Start start;
  double spacing = 1;

 private:
  Strings names_;
  Precision precision_;
  bool mirrored_;
  stencil::Solver solver_;
};

std::int64_t whole_steps(double steps) { return std::llround(std::clamp(steps, 1.0, 1e9)); }

std::unique_ptr<Scene> make_bell(const Setup& setup, Module& module, const Buffers& buffers,
                                 bool /*mirrored*/) {
  constexpr double kappa = 0.1;
  auto scene =
      std::make_unique<OnGrid>(stencil::diffusion_model(setup), setup, module, buffers, false);
  const Dim3 grid = scene->shown_grid();
  scene->start = stencil::cosine_bell(grid);
  scene->spacing = 1 / static_cast<double>(std::ranges::max(grid));
  scene->view = {View::Kind::slice, 0, 8};
  scene->step_time = real_parameter(setup, "r") * scene->spacing * scene->spacing / kappa;
  scene->usual_steps = whole_steps(0.25 / scene->step_time);
  scene->legend = "f in the middle plane of z, from dark at 0 to light at 8";
  return scene;
}

std::unique_ptr<Scene> make_dendrite(const Setup& setup, Module& module, const Buffers& buffers,
                                     bool mirrored) {
  // A dendrite's arm grows by a cell in about this time. The usual steps end before it reaches the
  // wall.
  constexpr double cell_time_s = 520e-9;
  constexpr double spare_cells = 16;
  auto scene =
      std::make_unique<OnGrid>(stencil::phasefield_model(setup), setup, module, buffers, mirrored);
  const Dim3 grid = scene->shown_grid();
  std::array<double, 3> centre{};
  for (std::size_t axis = 0; axis < 3 && !mirrored; ++axis)
    centre[axis] = static_cast<double>(grid[axis]) / 2;
  scene->start = stencil::crystal_seed(centre);
  scene->spacing = stencil::crystal_spacing_m;
  scene->view = {View::Kind::crystal, 3, 4.85};
  scene->step_time = real_parameter(setup, "dt") * 1e-9;
  const double room = std::max(static_cast<double>(std::ranges::max(grid)) / 2 - spare_cells, 4.0);
  scene->usual_steps = whole_steps(room * cell_time_s / scene->step_time);
  scene->legend =
      "the surface phi = 1/2, and the solute in the middle plane of z, from dark at 3 wt% to light "
      "at 4.85, with the solid in grey";
  return scene;
}

}  // namespace

SceneInfo diffusion_scene() { return {256, 64, make_bell}; }
SceneInfo dendrite_scene() { return {256, 64, make_dendrite, true}; }

}  // namespace twinkern
