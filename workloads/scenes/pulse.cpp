#include "workloads/assembled.hpp"
#include "workloads/fdtd_solver.hpp"
#include "workloads/scenes/scenes.hpp"

namespace twinkern {

namespace {

class Pulse : public Scene {
 public:
  Pulse(const Setup& setup, Module& module, const Buffers& buffers)
      : size_(size_of(setup)), precision_(setup.precision), solver_(setup, module, buffers) {
    view = {View::Kind::waves, -0.15, 0.15};
    step_time = 0.5;
    usual_steps = static_cast<std::int64_t>(2 * size_);
    legend = "Ez, from blue at -0.15 to red at 0.15";
  }

  void rewind() override {
    // At size 130 the start is exp(-r^2 / 32), the pulse of the absorption test.
    const double middle = static_cast<double>(size_ - 1) / 2;
    const double width = std::max(static_cast<double>(size_ - 2) / 32, 1.0);
    solver_.load([=](std::size_t field, std::size_t i, std::size_t j) {
      const double r = std::hypot(static_cast<double>(i) - middle, static_cast<double>(j) - middle);
      return field == 0 ? std::exp(-r * r / (2 * width * width)) : 0;
    });
  }

  void step() override { solver_.pass(); }

  Snapshot snapshot() override {
    Snapshot taken{.grid = {size_, size_, 1}, .precision = precision_};
    for (std::size_t field = 0; field < fdtd::field_names.size(); ++field)
      taken.fields.push_back({fdtd::field_names[field], 1, solver_.read(field, 0, size_)});
    return taken;
  }

 private:
  std::size_t size_;
  Precision precision_;
  fdtd::Solver solver_;
};

}  // namespace

SceneInfo pulse_scene() {
  return {1026, 258,
          [](const Setup& setup, Module& module, const Buffers& buffers,
             bool /*mirrored*/) -> std::unique_ptr<Scene> {
            return std::make_unique<Pulse>(setup, module, buffers);
          }};
}

}  // namespace twinkern
