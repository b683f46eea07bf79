#include <fmt/core.h>

#include <cmath>

#include "core/device/algebra.hpp"
#include "core/util/random.hpp"
#include "workloads/assembled.hpp"
#include "workloads/reals.hpp"
#include "workloads/sparse/block_sums.hpp"
#include "workloads/sparse/workloads.hpp"

namespace twinkern::sparse {
namespace {

constexpr std::uint64_t pack_bytes = 16;

std::uint64_t stream_blocks(const Setup& setup) {
  const std::uint64_t run =
      setup.block[0] * setup.numbers.at("unroll") * pack_bytes / bytes_of(setup.precision);
  return std::min(blocks_over(size_of(setup), run),
                  setup.context.compute_units * setup.numbers.at("blocks"));
}

std::string partials_name(const Setup& setup) {
  return fmt::format("partials.{}", stream_blocks(setup));
}

/// The inputs are non-zero whole numbers of either sign, small enough that a sum in any order is
/// exact: the sum is a random walk, and the significand holds 10 standard deviations of it. A
/// tolerance that grew with the size would let a lost element pass.
class Inputs : public Problem {
 public:
  explicit Inputs(const Setup& setup) : seed_(setup.seed) {
    const double significand = 2 / epsilon_in(setup.precision);
    const double largest_product =
        significand / (10 * std::sqrt(static_cast<double>(size_of(setup))));
    largest_ = std::max<std::uint64_t>(static_cast<std::uint64_t>(std::sqrt(largest_product)), 1);
    const std::uint64_t size = size_of(setup);
    std::int64_t sum = 0;
#pragma omp parallel for schedule(static) reduction(+ : sum) if (size > (1U << 18U))
    for (std::uint64_t i = 0; i < size; ++i) sum += at(0, i) * at(1, i);
    expected_ = static_cast<double>(sum);
  }

  [[nodiscard]] std::int64_t at(std::uint64_t vector, std::uint64_t i) const {
    const std::uint64_t bits = random_bits(seed_, 2 * i + vector);
    const auto size = static_cast<std::int64_t>(1 + ((bits >> 32U) * largest_ >> 32U));
    return (bits & 1U) != 0 ? size : -size;
  }

  [[nodiscard]] double expected() const { return expected_; }

  std::unique_ptr<Instance> instantiate(const Setup& setup, Module& module,
                                        const Buffers& buffers) const override;

 private:
  std::uint64_t seed_;
  std::uint64_t largest_ = 1;
  double expected_ = 0;
};

class Summing : public Instance {
 public:
  Summing(const Inputs& inputs, const Setup& setup, Module& module, const Buffers& buffers)
      : inputs_(inputs),
        precision_(setup.precision),
        x_(*buffers.at("x")),
        y_(*buffers.at("y")),
        total_(*buffers.at("total")),
        buffers_(buffers) {
    const std::uint64_t size = size_of(setup);
    if (is_library(setup)) {
      kernel_ =
          module.algebra().dot({precision_, static_cast<std::int64_t>(size)}, x_, y_, {&total_});
    } else if (is_tuned(setup)) {
      Buffer* const partials = buffers.at(partials_name(setup)).get();
      const std::uint64_t blocks = stream_blocks(setup);
      std::vector<std::unique_ptr<Kernel>> both;
      both.push_back(module.bind(
          {"dot_stream", {blocks, 1, 1}, setup.block, {&x_, &y_, partials, scalar(size)}}));
      both.push_back(module.bind({"dot_finish",
                                  {1, 1, 1},
                                  setup.block,
                                  {partials, &total_, scalar(static_cast<std::int32_t>(blocks))}}));
      kernel_ = in_sequence(std::move(both));
    } else {
      kernel_ = bind_block_sums(setup, size, module, buffers, x_, y_, total_);
    }
  }

  void reset() override {
    for (const auto& [name, buffer] : buffers_) buffer->poison();
    fill_reals(x_, precision_, [&](std::size_t i) { return inputs_.at(0, i); });
    fill_reals(y_, precision_, [&](std::size_t i) { return inputs_.at(1, i); });
  }

  void iterate() override { kernel_->enqueue(); }

  std::optional<Verification> verify() override {
    iterate();
    const double total = read_reals(total_, precision_)[0];
    Verification verification{std::abs(total - inputs_.expected()), 0,
                              "the exact sum of whole numbers"};
    verification.unit = "absolute";
    if (!verification.passed())
      verification.worst =
          fmt::format("the sum is {}, and the reference {}", total, inputs_.expected());
    return verification;
  }

 private:
  const Inputs& inputs_;
  Precision precision_;
  Buffer& x_;
  Buffer& y_;
  Buffer& total_;
  const Buffers& buffers_;
  std::unique_ptr<Kernel> kernel_;
};

std::unique_ptr<Instance> Inputs::instantiate(const Setup& setup, Module& module,
                                              const Buffers& buffers) const {
  return std::make_unique<Summing>(*this, setup, module, buffers);
}

WorkloadInfo dot_info() {
  return {.name = "dot",
          .summary = "the dot product of two vectors, left on the device",
          .iteration = "dot product",
          .variants = {{"matched",
                        "one thread an element; sums by blocks in shared memory",
                        {256, 1, 1},
                        true},
                       {"tuned", "wide loads, many in flight, and few blocks", {256, 1, 1}, true},
                       baseline("cublas", "cuBLAS"),
                       baseline(host_api, "OpenMP, on the host")},
          .parameters = {
              {"size",
               "elements of a vector",
               1,
               std::int64_t{1} << 40U,
               {1 << 10, 1 << 20, 1 << 27},
               {1000, 1 << 18}},
              {"unroll", "loads of 16 bytes from each vector at a time", 1, 16, {4}, {4}, "tuned"},
              {"blocks", "at most, for each multiprocessor", 1, 256, {32}, {32}, "tuned"}}};
}

Plan dot_plan(const Setup& setup) {
  Plan plan{program_of("dot", setup)};
  const auto size = static_cast<double>(size_of(setup));
  plan.buffers = {{"x", real_bytes(setup, size)},
                  {"y", real_bytes(setup, size)},
                  {"total", real_bytes(setup, 1)}};
  plan.bytes = real_bytes(setup, 2 * size);
  plan.flops = 2 * size;
  plan.launches = 2;
  if (is_tuned(setup)) {
    plan.program.kernels = {"dot_stream", "dot_finish"};
    plan.program.defines["TK_UNROLL"] = std::to_string(setup.numbers.at("unroll"));
    plan.program.defines["TK_LANES"] = std::to_string(pack_bytes / bytes_of(setup.precision));
    plan.buffers[partials_name(setup)] =
        real_bytes(setup, static_cast<double>(stream_blocks(setup)));
  } else if (!is_library(setup)) {
    plan.launches = plan_block_sums(plan, setup, size_of(setup));
  }
  return plan;
}

}  // namespace
}  // namespace twinkern::sparse

std::shared_ptr<const twinkern::Workload> twinkern::dot_workload() {
  return assemble<sparse::Inputs>(sparse::dot_info(), sparse::dot_plan);
}
