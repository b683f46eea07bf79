#include "runner/simulate/simulate.hpp"

#include "cli/command.hpp"
#include "report/progress.hpp"

namespace twinkern {

namespace {

int run(const Arguments& arguments, const Catalogue& catalogue) {
  const SimulateJob job{.request = {arguments.operands.at(0), "", axes_of(arguments)},
                        .steps = arguments.number("steps", 1, 1000000000),
                        .frames = arguments.number("frames", 1, 9999),
                        .output = arguments.value("output"),
                        .with_vtk = arguments.flag("vtk"),
                        .is_live = arguments.flag("live"),
                        .is_mirrored = arguments.flag("mirror"),
                        .replaces = arguments.flag("replace")};
  ProgressPrinter progress;
  const SimulateOutcome outcome = simulate(job, catalogue, progress);
  progress.clear();
  print(outcome.summary);
  return outcome.exit_status;
}

}  // namespace

Command simulate_command() {
  return {.name = "simulate",
          .summary = "Run a workload's physics, and save or show its pictures",
          .operand = "WORKLOAD",
          .operand_help = "one of fdtd, diffusion, phasefield and nbody",
          .needs_operand = true,
          .options = {{"output", "DIR", "for the frames (default: frames; with --live, none)", 'o'},
                      {"replace", "", "remove the workload's earlier frames from that folder"},
                      {"vtk", "", "also write each frame's fields, for ParaView"},
                      {"live", "", "show a window, until Esc or --steps"},
                      {"steps", "N", "time steps (default: suits the size)"},
                      {"frames", "N", "after that of the start (default: 24; in a window 600)"},
                      {"mirror", "", "phasefield: the grid is an eighth of the crystal"},
                      {"api", "API", "cuda or opencl (default: cuda on a GPU, else opencl)"},
                      {"variant", "NAME", "see `twinkern list` (default: tuned)"},
                      {"size", "N", "cells along a side, or bodies (default: suits the device)"},
                      {"precision", "NAME", "f32 or f64 (default: the workload's)"},
                      {"block", "SHAPE", "threads of a block (default: the variant's)"},
                      {"set", "NAME=VALUE", "another parameter of the workload; may be repeated"},
                      {"seed", "N", "of nbody's start (default: 1)"},
                      {"cuda-device", "DEVICE", "as for run"},
                      {"opencl-device", "DEVICE", "as for run"}},
          .examples =
              "  twinkern simulate fdtd -o pulse\n"
              "  twinkern simulate phasefield --size 64 --mirror --vtk -o dendrite\n"
              "  twinkern simulate nbody --live",
          .run = run,
          .takes_pairs = false};
}

}  // namespace twinkern
