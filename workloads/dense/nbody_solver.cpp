#include "workloads/dense/nbody_solver.hpp"

#include "core/device/algebra.hpp"
#include "workloads/assembled.hpp"
#include "workloads/reals.hpp"

namespace twinkern::nbody {
namespace {

/// One host thread computes this many pairs in a second or two.
constexpr double pairs_a_thread = 1 << 30;

std::uint64_t blocks_of(const Setup& setup) {
  return blocks_over(size_of(setup),
                     setup.block[0] * (is_tuned(setup) ? setup.numbers.at("bodies") : 1));
}

/// Returns the number of slices into which the tuned kernel divides the bodies. With 128 blocks for
/// each multiprocessor, the last blocks leave it idle for only about 1% of the time.
std::uint64_t slices_of(const Setup& setup) {
  constexpr std::uint64_t blocks_each = 128;
  constexpr std::uint64_t most = 32;
  if (!is_tuned(setup)) return 1;
  return std::min({blocks_over(blocks_each * setup.context.compute_units, blocks_of(setup)),
                   blocks_over(size_of(setup), setup.block[0]), most});
}

std::string pulls_name(const Setup& setup) { return fmt::format("pulls.{}", slices_of(setup)); }

/// Reads `count` quads. If the buffer holds several slices of that length, they are added up.
std::vector<Quad> read_quads(Buffer& buffer, Precision precision, std::size_t count) {
  const std::vector<double> values = read_reals(buffer, precision);
  std::vector<Quad> quads(count);
  for (std::size_t i = 0; i < values.size(); ++i) quads[i / 4 % count][i % 4] += values[i];
  return quads;
}

}  // namespace

Plan plan_of(const Setup& setup) {
  const auto size = static_cast<double>(size_of(setup));
  Plan plan{program_of("nbody", setup)};
  plan.program.kernels = {"nbody_forces", "nbody_advance"};
  auto& defines = plan.program.defines;
  defines["TK_REAL4"] = c_type_of(setup.precision) + std::string("4");
  if (is_tuned(setup)) {
    defines["TK_BODIES"] = std::to_string(setup.numbers.at("bodies"));
    defines["TK_F32"] = setup.precision == Precision::f32 ? "1" : "0";
    defines["TK_CARD"] = std::to_string(setup.context.architecture);
  }
  const double most =
      std::floor(std::sqrt(pairs_a_thread * static_cast<double>(setup.context.compute_units)));
  if (is_library(setup) && size > most) {
    throw Unsupported(fmt::format(
        "a step would take the host too long; the nearest size that it takes is {}", most));
  }
  const double bytes = real_bytes(setup, 4 * size);
  plan.buffers = {{"positions", bytes},
                  {"velocities", bytes},
                  {pulls_name(setup), bytes * static_cast<double>(slices_of(setup))}};
  plan.host_bytes = sizeof(Quad) * size * static_cast<double>(6 + 2 * slices_of(setup));
  plan.bytes = 4 * bytes;
  plan.flops = 20 * size * size;
  plan.launches = 2;
  return plan;
}

Solver::Solver(const Setup& setup, const Physics& physics, Module& module, const Buffers& buffers)
    : precision_(setup.precision),
      positions_(*buffers.at("positions")),
      velocities_(*buffers.at("velocities")),
      pulls_(*buffers.at(pulls_name(setup))) {
  if (is_library(setup)) {
    step_ = bind_openmp(precision_, physics, positions_, velocities_, pulls_);
    return;
  }
  const Scalar size = word_of(setup, "size");
  std::vector<std::unique_ptr<Kernel>> both;
  both.push_back(module.bind({"nbody_forces",
                              {blocks_of(setup), slices_of(setup), 1},
                              setup.block,
                              {&positions_, &pulls_, size,
                               real_scalar(precision_, physics.softening * physics.softening)}}));
  both.push_back(module.bind(launch_over("nbody_advance", size_of(setup), setup,
                                         {&positions_, &velocities_, &pulls_, size,
                                          scalar(static_cast<std::int32_t>(slices_of(setup))),
                                          real_scalar(precision_, physics.step)})));
  step_ = in_sequence(std::move(both));
}

void Solver::load(const Bodies& bodies) {
  pulls_.poison();
  fill_reals(positions_, precision_, [&](std::size_t i) { return bodies.positions[i / 4][i % 4]; });
  fill_reals(velocities_, precision_,
             [&](std::size_t i) { return bodies.velocities[i / 4][i % 4]; });
}

Bodies Solver::read() {
  const std::size_t count = positions_.bytes() / bytes_of(precision_) / 4;
  return {read_quads(positions_, precision_, count), read_quads(velocities_, precision_, count)};
}

std::vector<Quad> Solver::accelerations() {
  return read_quads(pulls_, precision_, positions_.bytes() / bytes_of(precision_) / 4);
}

}  // namespace twinkern::nbody
