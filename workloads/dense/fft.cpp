#include <bit>

#include "workloads/assembled.hpp"
#include "workloads/dense/fft_reference.hpp"
#include "workloads/dense/fft_steps.hpp"
#include "workloads/dense/workloads.hpp"
#include "workloads/reals.hpp"

namespace twinkern::fft {
namespace {

// The kernels count in 32 bits, and the table of roots ends at the order 2^30.
constexpr int most_bits = 30;
constexpr std::int64_t most_in_all = std::int64_t{1} << 31U;

std::string scratch_name(std::size_t step) { return fmt::format("scratch.{}", step % 2); }

/// cuFFT and FFTW overwrite the spectrum of a real signal, so they are given a copy.
bool overwrites_input(const Setup& setup) {
  const Transform transform = transform_of(setup);
  return is_library(setup) && transform.is_real && transform.is_inverse;
}

std::unique_ptr<Kernel> bind(const Setup& setup, Module& module, const Buffers& buffers) {
  const Transform transform = transform_of(setup);
  Buffer* in = buffers.at(overwrites_input(setup) ? "spent" : "in").get();
  if (is_library(setup)) return module.algebra().fft(transform, *in, *buffers.at("out"));
  const std::vector<Step> steps = steps_of(setup);
  std::vector<std::unique_ptr<Kernel>> kernels;
  for (const Step& step : steps) {
    Buffer* const out =
        buffers.at(&step == &steps.back() ? "out" : scratch_name(kernels.size())).get();
    std::vector<Argument> arguments{in, out, buffers.at("roots").get()};
    arguments.insert(arguments.end(), step.sizes.begin(), step.sizes.end());
    kernels.push_back(
        module.bind({step.kernel, {step.blocks, 1, 1}, {step.block, 1, 1}, arguments}));
    in = out;
  }
  return in_sequence(std::move(kernels));
}

class Transforming : public Instance {
 public:
  Transforming(const Reference& reference, const Setup& setup, Module& module,
               const Buffers& buffers)
      : reference_(reference),
        transform_(transform_of(setup)),
        buffers_(buffers),
        kernel_(bind(setup, module, buffers)) {}

  void reset() override {
    for (const auto& [name, buffer] : buffers_) buffer->poison();
    fill_reals(*buffers_.at("in"), transform_.precision,
               [&](std::size_t i) { return reference_.input(i); });
    if (buffers_.contains("roots"))
      fill_reals(*buffers_.at("roots"), transform_.precision,
                 [](std::size_t i) { return root_table()[i]; });
    refresh();
  }
  void refresh() override {
    if (buffers_.contains("spent")) buffers_.at("spent")->copy_from(*buffers_.at("in"));
  }
  void iterate() override { kernel_->enqueue(); }

  /// The tolerance grows with log2 of the points, as an FFT's error does (Higham, 2002, 24.1).
  std::optional<Verification> verify() override {
    iterate();
    const Precision precision = transform_.precision;
    return verification_of(worst_real(*buffers_.at("out"), precision,
                                      [&](std::size_t i) { return reference_.output(i); }),
                           "every value, against their root mean square",
                           epsilon_in(precision) * (8 + 2 * std::log2(points_of(transform_))),
                           reference_.scale());
  }

 private:
  const Reference& reference_;
  Transform transform_;
  const Buffers& buffers_;
  std::unique_ptr<Kernel> kernel_;
};

Plan plan_of(const Setup& setup) {
  const Transform transform = transform_of(setup);
  const auto points = static_cast<double>(points_of(transform));
  const auto batch = static_cast<double>(transform.batch);
  const double signal = real_bytes(setup, (transform.is_real ? 1 : 2) * points * batch);
  const double spectrum =
      real_bytes(setup, 2 * static_cast<double>(spectrum_values(transform)) * batch);
  Plan plan{program_of("fft", setup)};
  Program& program = plan.program;
  program.defines["TK_COMPLEX"] = c_type_of(setup.precision) + std::string("2");
  program.defines["TK_INVERSE"] = transform.is_inverse ? "1" : "0";
  program.defines["TK_REAL_SIGNAL"] = transform.is_real ? "1" : "0";
  plan.buffers = {{"in", transform.is_inverse ? spectrum : signal},
                  {"out", transform.is_inverse ? signal : spectrum}};
  plan.host_bytes = Reference::host_bytes(transform);
  plan.bytes = signal + spectrum;
  plan.flops = (transform.is_real ? 2.5 : 5) * points * std::log2(points) * batch;
  if (is_library(setup)) {
    plan.launches = 4;
    plan.consumes_input = overwrites_input(setup);
    if (plan.consumes_input) plan.buffers["spent"] = spectrum;
    return plan;
  }
  const std::vector<Step> steps = steps_of(setup);
  plan.launches = steps.size();
  plan.buffers["roots"] = real_bytes(setup, root_table_reals);
  for (std::size_t i = 0; i < steps.size(); ++i) {
    add_unique(program.kernels, steps[i].kernel);
    for (auto& [language, source] : program.sources) source += steps[i].definition;
    if (i + 1 < steps.size()) plan.buffers[scratch_name(i)] = spectrum;
  }
  return plan;
}

/// Fills in the default size and batch. Throws InputError if they make too many points.
bool settle(Setup& setup, bool on_gpu) {
  auto& numbers = setup.numbers;
  const std::int64_t dimensions = numbers.at("dimensions");
  for (const auto& [side, needed] : {std::pair("ny", 2), {"nz", 3}}) {
    if (numbers.contains(side) && dimensions < needed)
      throw InputError(
          fmt::format("{} goes with --set dimensions={}", side, needed == 2 ? "2 or 3" : "3"));
  }
  numbers.try_emplace(
      "size", (on_gpu ? std::array{4096, 2048, 256} : std::array{1024, 64, 16}).at(dimensions - 1));
  const bool has_batch = !numbers.try_emplace("batch", 1).second;
  const Transform transform = transform_of(setup);
  int bits = 0;
  for (const std::uint64_t side : transform.sides) bits += std::countr_zero(side);
  if (bits > most_bits) {
    throw InputError(
        fmt::format("a transform has 2^{} points at most, and this one 2^{}; with equal sides, the "
                    "nearest size is {}",
                    most_bits, bits, std::int64_t{1} << (most_bits / dimensions)));
  }
  if (!has_batch) numbers["batch"] = std::max((on_gpu ? 1 << 27 : 1 << 15) >> bits, 1);
  if (numbers.at("batch") <= most_in_all >> bits) return true;
  throw InputError(
      fmt::format("a batch has 2^31 points at most; at this size, the nearest batch is {}",
                  most_in_all >> bits));
}

Parameter side(std::string name, std::string summary) {
  return {.name = std::move(name),
          .summary = std::move(summary),
          .min = 2,
          .max = 1 << most_bits,
          .gpu_defaults = {},
          .cpu_defaults = {},
          .is_power_of_two = true};
}

}  // namespace
}  // namespace twinkern::fft

std::shared_ptr<const twinkern::Workload> twinkern::fft_workload() {
  using namespace fft;
  return assemble<Sharing<Transforming, Reference>>(
      {.name = "fft",
       .summary = "batches of Fourier transforms, in powers of two",
       .iteration = "batch",
       .precision = Precision::f32,
       .variants = {{"matched", "radix 2, with a launch for each level", {256, 1, 1}, true},
                    {"tuned", "radix 16, in registers and shared memory", {256, 1, 1}, true},
                    baseline("cufft", "cuFFT"),
                    baseline("fftw", "FFTW, on the host")},
       .parameters = {side("size",
                           "points along each side (default: 4096, 2048 or 256 by the dimensions, "
                           "and fewer on a CPU)"),
                      {"dimensions", "of each transform", 1, 3, {1}, {1}},
                      side("ny", "the second side, where it differs"),
                      side("nz", "the third side, where it differs"),
                      {"batch",
                       "transforms (default: 2^27 points in all on a GPU, else 2^15)",
                       1,
                       most_in_all / 2,
                       {},
                       {}},
                      choice("direction", "neither is normalised", {"forward", "inverse"},
                             {"forward"}),
                      choice("signal", "the forward transform's input", {"complex", "real"},
                             {"complex"})},
       .summary_table =
           Summary{Rate::bytes, "The bytes are those of the input and the output, each once."},
       .settle = settle},
      plan_of);
}
