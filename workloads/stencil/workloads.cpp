#include "workloads/stencil/workloads.hpp"

#include "workloads/assembled.hpp"
#include "workloads/scenes/scenes.hpp"
#include "workloads/stencil/kernels.hpp"
#include "workloads/stencil/problem.hpp"
#include "workloads/stencil/tiles.hpp"

namespace twinkern::stencil {

namespace {

constexpr std::int64_t longest_side = 1 << 20;

Parameter cells_parameter(std::string name, std::string summary, std::int64_t most) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .max = most,
          .gpu_defaults = {},
          .cpu_defaults = {},
          .variant = "tuned",
          .has_derived_default = true};
}

using MakeModel = Model (*)(const Setup&);

class Stencil : public Workload {
 public:
  /// `info` has the model's own parameters. The constructor adds those of the grid and the ranks.
  Stencil(WorkloadInfo info, MakeModel model) : info_(std::move(info)), model_(model) {
    const Strings overlaps = enum_names(Overlap());
    info_.parameters.insert(
        info_.parameters.begin(),
        {{"size", "each of nx, ny and nz that is not given", 1, longest_side, {128, 512}, {24, 64}},
         {"nx", "cells along x, which is contiguous", 1, longest_side, {}, {}},
         {"ny", "cells along y", 1, longest_side, {}, {}},
         {"nz", "cells along z", 1, longest_side, {}, {}},
         {"ranks", "that share the grid (under mpirun, all by default)", 1, 1 << 16, {1}, {1}},
         {"ranks_y", "of them along y (default: the cut of least area)", 1, 1 << 16, {}, {}},
         {"weak", "1: nx, ny and nz are those of each rank's part", 0, 1, {}, {}},
         choice("overlap", "how ranks compute and exchange", overlaps, {overlaps[0]})});
    info_.variants.push_back(baseline(host_api, "OpenMP, on the host"));
    info_.iteration = "time step";
    info_.block_dimensions = 3;
    info_.can_be_distributed = true;
    const bool fuses = fusing_parameter(info_) != nullptr;
    info_.settle = [model, fuses](Setup& setup, bool /*on_gpu*/) {
      auto& numbers = setup.numbers;
      if (numbers.contains("nx") && numbers.contains("ny") && numbers.contains("nz"))
        numbers.erase("size");
      // One rank has nothing to exchange, so the three overlap methods are the same case.
      if (Shape(setup).ranks() == 1) setup.words["overlap"] = name_of(Overlap::gpu_only);
      model(setup);
      if (is_tuned(setup)) fuses ? settle_fusion(setup) : settle_patches(setup);
      return true;
    };
  }

  [[nodiscard]] WorkloadInfo info() const override { return info_; }

  [[nodiscard]] Plan plan(const Setup& setup) const override {
    const Model model = model_(setup);
    Plan plan = plan_of(model, setup);
    plan.host_bytes += problem_bytes(model, setup);
    return plan;
  }

  [[nodiscard]] std::unique_ptr<Problem> problem(const Setup& setup) const override {
    return make_problem(model_(setup), setup);
  }

 private:
  WorkloadInfo info_;
  MakeModel model_;
};

}  // namespace

}  // namespace twinkern::stencil

std::shared_ptr<const twinkern::Workload> twinkern::diffusion_workload() {
  return std::make_shared<stencil::Stencil>(
      WorkloadInfo{
          .name = "diffusion",
          .summary = "3D diffusion by the seven-point stencil, on one rank or many",
          .iteration = "",
          .variants = {{"matched", "one thread a cell", {64, 4, 1}, true},
                       {"tuned", "marches in z, with several steps in one pass", {32, 8, 1}, true}},
          .parameters =
              {choice("r", "the time step, as kappa dt / h^2", {}, {"0.125"}),
               stencil::cells_parameter(
                   "planes",
                   "cells in z that a thread takes (default: by the grid, or 8 with fuse=1)", 256),
               stencil::cells_parameter("columns",
                                        "cells in x that it takes (default: 2 where it can)", 2),
               fuse_parameter()},
          .summary_table =
              Summary{Rate::bytes, "A step counts as one read and one write of the field."},
          .scene = diffusion_scene()},
      stencil::diffusion_model);
}

std::shared_ptr<const twinkern::Workload> twinkern::phasefield_workload() {
  return std::make_shared<stencil::Stencil>(
      WorkloadInfo{
          .name = "phasefield",
          .summary = "an Al-Si dendrite by a 19-point stencil, on one rank or many",
          .iteration = "",
          .precision = Precision::f32,
          .variants =
              {{"matched", "one thread a cell, with all six of its faces", {64, 4, 1}, true},
               {"tuned", "marches in z, and shares faces in registers", {32, 4, 1}, true}},
          .parameters =
              {choice("dt", "the time step, in ns", {}, {"8"}),
               choice("gamma", "the anisotropy, from 0 to 0.06", {}, {"0.04"}),
               stencil::cells_parameter(
                   "rows", "cells in y that a thread takes (default: 2, or 3 with one column)", 8),
               stencil::cells_parameter(
                   "columns",
                   "cells in x that it takes (default: 4 in f32 unless rows is given, else 1)", 4),
               stencil::cells_parameter(
                   "planes", "planes that it marches through (default: by the grid)", 256)},
          .summary_table =
              Summary{Rate::flops,
                      "A cell counts as the operations of three faces, and as one read "
                      "and one write of both fields."},
          .scene = dendrite_scene()},
      stencil::phasefield_model);
}
