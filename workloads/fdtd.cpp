#include "workloads/fdtd.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <limits>
#include <set>

#include "core/util/random.hpp"
#include "workloads/assembled.hpp"
#include "workloads/fdtd_solver.hpp"
#include "workloads/fusion.hpp"
#include "workloads/scenes/scenes.hpp"

namespace twinkern::fdtd {
namespace {

constexpr std::size_t band_rows = 64;
/// The reference holds at most this many cells (1.6 GB), so a larger grid is sampled in bands.
constexpr std::size_t max_verified_cells = std::size_t{8256} * 8256;

std::size_t band_count(std::size_t size) { return (size + band_rows - 1) / band_rows; }

std::size_t verified_band_count(std::size_t size) {
  return std::min(band_count(size),
                  std::max<std::size_t>(max_verified_cells / size / band_rows, 2));
}

/// The first and the last band are always verified, because they hold two edges and the corners.
/// Every band crosses the other two edges.
std::vector<std::size_t> verified_bands(std::size_t size, std::uint64_t seed) {
  std::set<std::size_t> bands{0, band_count(size) - 1};
  for (std::uint64_t draw = 0; bands.size() < verified_band_count(size); ++draw) {
    bands.insert(random_bits(~seed, draw) % band_count(size));
  }
  return {bands.begin(), bands.end()};
}

/// The fields start random, so that every term of every cell matters from the first step on.
class RandomFields : public Problem {
 public:
  explicit RandomFields(const Setup& setup)
      : size_(setup.numbers.at("size")), steps_(size_ <= 1026 ? 4 * most_fused : most_fused) {
    const bool single = setup.precision == Precision::f32;
    start_ = [size = size_, seed = setup.seed, single](std::size_t field, std::size_t i,
                                                       std::size_t j) {
      const double value = random_real(seed, (field * size + j) * size + i);
      return single ? static_cast<double>(static_cast<float>(value)) : value;
    };
    // Values start below 1 and the scheme is stable, so errors add up and do not multiply. A step
    // rounds 16 times on the way to one Ez (two H pairs and its own sum), by half an epsilon each.
    const double epsilon =
        single ? std::numeric_limits<float>::epsilon() : std::numeric_limits<double>::epsilon();
    tolerance_ = 8 * epsilon * static_cast<double>(steps_);

    const std::vector<std::size_t> bands = verified_bands(size_, setup.seed);
    expected_.resize(bands.size());
#pragma omp parallel for schedule(dynamic) if (bands.size() > 4)
    for (std::size_t k = 0; k < bands.size(); ++k) {
      const std::size_t first = bands[k] * band_rows;
      expected_[k] =
          reference_rows(size_, start_, steps_, first, std::min(band_rows, size_ - first));
    }
  }

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override;

  [[nodiscard]] const Start& start() const { return start_; }

  Verification verify(Solver& solver) const {
    for (std::size_t step = 0; step < steps_; step += solver.fused()) solver.pass();
    WorstError worst;
    std::size_t rows = 0;
    for (const Rows& band : expected_) {
      rows += band.count;
      for (std::size_t field = 0; field < field_names.size(); ++field) {
        const std::vector<double> values = solver.read(field, band.first, band.count);
        const std::size_t offset = (field * size_ + band.first) * size_;
        for (std::size_t k = 0; k < values.size(); ++k) {
          worst.add(values[k], band.fields[field][k], offset + k);
        }
      }
    }
    Verification verification{worst.error, tolerance_};
    verification.unit = "absolute";
    if (worst.error != 0) {
      verification.worst =
          fmt::format("{} at column {}, row {} is {}, and the reference {}",
                      field_names.at(worst.index / size_ / size_), worst.index % size_,
                      worst.index / size_ % size_, worst.value, worst.expected);
    }
    const std::string cells =
        rows == size_
            ? "every cell"
            : fmt::format("a seeded sample of {} of {} rows, with all four edges,", rows, size_);
    verification.scope = fmt::format("{} after {} steps", cells, steps_);
    return verification;
  }

 private:
  std::size_t size_;
  std::size_t steps_;
  Start start_;
  double tolerance_ = 0;
  std::vector<Rows> expected_;
};

class Stepping : public Instance {
 public:
  Stepping(const RandomFields& problem, Solver solver)
      : problem_(problem), solver_(std::move(solver)) {}
  void reset() override { solver_.load(problem_.start()); }
  void iterate() override { solver_.pass(); }
  std::optional<Verification> verify() override { return problem_.verify(solver_); }

 private:
  const RandomFields& problem_;
  Solver solver_;
};

std::unique_ptr<Instance> RandomFields::instantiate(const Setup& setup, Module& module,
                                                    const Buffers& buffers) const {
  return std::make_unique<Stepping>(*this, Solver(setup, module, buffers));
}

WorkloadInfo fdtd_info() {
  return {
      .name = "fdtd",
      .summary = "2D electromagnetic waves (TM mode) with absorbing boundaries",
      .iteration = "time step",
      .precision = Precision::f64,
      .block_dimensions = 2,
      .variants = {{"matched", "three kernels a step, the same in both APIs", {16, 16, 1}, true},
                   {"factored", "matched, with Ez + 0.5 (dHy - dHx)", {16, 16, 1}},
                   {"index64", "matched, with 64-bit index arithmetic", {16, 16, 1}},
                   {"tuned", "several steps in one pass, in twice the memory", {32, 8, 1}, true}},
      .parameters = {{"size",
                      "cells along each side, boundary included",
                      3,
                      std::numeric_limits<int>::max(),
                      {18, 130, 1026, 8194},
                      {18, 130, 514}},
                     {.name = "rows",
                      .summary = "cells that a thread takes (default: 4, or 1 with fuse=1)",
                      .max = 16,
                      .gpu_defaults = {},
                      .cpu_defaults = {},
                      .variant = "tuned",
                      .has_derived_default = true},
                     fuse_parameter()},
      .settle = settle,
      .scene = pulse_scene()};
}

Plan fdtd_plan(const Setup& setup) {
  Plan plan = make_plan(setup);
  plan.keeps_state_in_buffers = true;
  const auto size = static_cast<std::size_t>(setup.numbers.at("size"));
  const std::size_t rows = std::min(size, verified_band_count(size) * band_rows);
  plan.host_bytes = static_cast<double>(rows * size * field_names.size() * sizeof(double));
  return plan;
}

}  // namespace
}  // namespace twinkern::fdtd

std::shared_ptr<const twinkern::Workload> twinkern::fdtd_workload() {
  return assemble<fdtd::RandomFields>(fdtd::fdtd_info(), fdtd::fdtd_plan);
}
