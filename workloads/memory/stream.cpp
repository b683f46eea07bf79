#include "core/util/random.hpp"
#include "workloads/assembled.hpp"
#include "workloads/memory/workloads.hpp"
#include "workloads/reals.hpp"

namespace twinkern::stream {
namespace {

constexpr std::uint64_t pack_bytes = 16;
constexpr double factor = 3;

Strings operations() { return {"copy", "add", "triad"}; }

class Streaming : public Instance {
 public:
  Streaming(const Setup& setup, Module& module, const Buffers& buffers)
      : setup_(setup), buffers_(buffers), operation_(setup.words.at("op")) {
    const std::uint64_t each =
        is_tuned(setup) ? setup.numbers.at("unroll") * pack_bytes / bytes_of(setup.precision) : 1;
    kernel_ =
        module.bind(launch_over("stream", blocks_over(size_of(setup), each), setup,
                                {buffers.at("a").get(), buffers.at("b").get(),
                                 buffers.at(operation_ == "copy" ? "b" : "c").get(),
                                 real_scalar(setup.precision, factor), scalar(size_of(setup))}));
  }

  void reset() override {
    buffers_.at("a")->poison();
    fill_reals(*buffers_.at("b"), setup_.precision, [&](std::size_t i) { return input(2 * i); });
    if (operation_ != "copy")
      fill_reals(*buffers_.at("c"), setup_.precision,
                 [&](std::size_t i) { return input(2 * i + 1); });
  }
  void iterate() override { kernel_->enqueue(); }

  std::optional<Verification> verify() override {
    iterate();
    const double added = operation_ == "add" ? 1 : 0;
    const double weight = operation_ == "triad" ? factor : added;
    return verification_of(
        worst_real(*buffers_.at("a"), setup_.precision,
                   [&](std::size_t i) { return input(2 * i) + weight * input(2 * i + 1); }),
        "every value, exactly");
  }

 private:
  /// The inputs are whole numbers that leave three bits of the significand free, so nothing rounds.
  [[nodiscard]] double input(std::uint64_t i) const {
    return static_cast<double>(random_bits(setup_.seed, i) >>
                               (setup_.precision == Precision::f32 ? 43U : 14U));
  }

  Setup setup_;
  const Buffers& buffers_;
  std::string operation_;
  std::unique_ptr<Kernel> kernel_;
};

Plan plan_of(const Setup& setup) {
  const Strings names = operations();
  const auto operation = std::ranges::find(names, setup.words.at("op")) - names.begin();
  const auto size = static_cast<double>(size_of(setup));
  Plan plan{program_of("stream", setup)};
  plan.program.kernels = {"stream"};
  plan.program.defines["TK_OPERATION"] = std::to_string(operation);
  if (is_tuned(setup)) {
    plan.program.defines["TK_UNROLL"] = std::to_string(setup.numbers.at("unroll"));
    plan.program.defines["TK_LANES"] = std::to_string(pack_bytes / bytes_of(setup.precision));
  }
  plan.buffers["a"] = plan.buffers["b"] = real_bytes(setup, size);
  if (operation > 0) plan.buffers["c"] = real_bytes(setup, size);
  plan.bytes = plan.buffer_bytes();
  plan.flops = static_cast<double>(operation) * size;
  return plan;
}

}  // namespace
}  // namespace twinkern::stream

std::shared_ptr<const twinkern::Workload> twinkern::stream_workload() {
  return assemble<Separate<stream::Streaming>>(
      {.name = "stream",
       .summary = "memory bandwidth: a = b, a = b + c and a = b + 3 c",
       .iteration = "pass",
       .variants = {{"matched", "one thread a value", {256, 1, 1}, true},
                    {"tuned", "loads and stores of 16 bytes", {256, 1, 1}, true}},
       .parameters =
           {{"size", "values in each array", 1, std::int64_t{1} << 40U, {1 << 27}, {1 << 18}},
            choice("op", "the operation", stream::operations(), stream::operations()),
            {"unroll", "loads of 16 bytes from each array at a time", 1, 8, {1}, {1}, "tuned"}},
       .summary_table = Summary{Rate::bytes, "The bytes are those read plus those written."}},
      stream::plan_of);
}
