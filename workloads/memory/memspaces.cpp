#include "core/util/random.hpp"
#include "workloads/assembled.hpp"
#include "workloads/memory/workloads.hpp"
#include "workloads/reals.hpp"

namespace twinkern::memspaces {
namespace {

constexpr std::int64_t most_in_registers = 64;
constexpr std::size_t verified_launches = 3;

/// A double is one texel of two words only where PTX runs, since PoCL has no such texel.
std::size_t texel_words(const Setup& setup) {
  return setup.precision == Precision::f64 && setup.context.architecture > 0 ? 2 : 1;
}

class Adding : public Instance {
 public:
  Adding(const Setup& setup, Module& module, const Buffers& buffers)
      : setup_(setup),
        values_(*buffers.at("values")),
        totals_{buffers.at("even").get(), buffers.at("odd").get()} {
    if (setup.variant == "constant") constants_ = module.variable("constants");
    Argument values = &values_;
    if (setup.variant == "texture") values = Texture{&values_, texel_words(setup)};
    for (std::size_t turn = 0; turn < 2; ++turn) {
      kernels_.at(turn) = module.bind(
          launch_over("add_up", size_of(setup), setup,
                      {values, totals_.at(turn), totals_.at(1 - turn), word_of(setup, "size"),
                       word_of(setup, "values"), word_of(setup, "rounds")}));
    }
  }

  void reset() override {
    fill_reals(values_, setup_.precision, [&](std::size_t j) { return value(j); });
    if (constants_) constants_->copy_from(values_);
    fill_reals(*totals_[0], setup_.precision, [&](std::size_t i) { return start(i); });
    totals_[1]->poison();
    launches_ = 0;
  }
  void iterate() override { kernels_.at(launches_++ % 2)->enqueue(); }

  std::optional<Verification> verify() override {
    double sum = 0;
    while (launches_ < verified_launches) iterate();
    for (std::int64_t j = 0; j < setup_.numbers.at("values"); ++j) sum += value(j);
    sum *= static_cast<double>(setup_.numbers.at("rounds") * verified_launches);
    const std::uint64_t last = size_of(setup_) - 1;
    return verification_of(
        worst_real(*totals_[1], setup_.precision,
                   [&](std::size_t i) { return start(last - i) + sum; }),
        "every total, exactly, as kept and passed between blocks over 3 launches");
  }

 private:
  // The values and the starting totals are small enough that every total is exact in f32.
  [[nodiscard]] double value(std::uint64_t j) const {
    return static_cast<double>(1 + random_bits(setup_.seed, j) % 16);
  }
  [[nodiscard]] double start(std::uint64_t i) const {
    return static_cast<double>(random_bits(~setup_.seed, i) >> 44U);
  }

  Setup setup_;
  Buffer& values_;
  std::array<Buffer*, 2> totals_;
  std::unique_ptr<Buffer> constants_;
  std::array<std::unique_ptr<Kernel>, 2> kernels_;
  std::size_t launches_ = 0;
};

Plan plan_of(const Setup& setup) {
  const auto size = static_cast<double>(size_of(setup));
  const std::int64_t values = setup.numbers.at("values");
  if (setup.variant == "registers" && values > most_in_registers)
    throw Unsupported(
        fmt::format("{} values do not fit in registers; the nearest that do are --set values={}",
                    values, most_in_registers));
  Plan plan{program_of("memspaces", setup)};
  plan.program.kernels = {"add_up"};
  plan.program.defines["TK_" + upper(setup.variant)] = "1";
  plan.program.defines["TK_VALUES"] = std::to_string(values);
  plan.program.defines["TK_F32"] = setup.precision == Precision::f32 ? "1" : "0";
  if (setup.variant == "texture")
    plan.program.defines["TK_TEXEL_WORDS"] = std::to_string(texel_words(setup));
  if (setup.variant == "constant") plan.program.variables = {"constants"};
  plan.buffers = {{"values", real_bytes(setup, static_cast<double>(values))},
                  {"even", real_bytes(setup, size)},
                  {"odd", real_bytes(setup, size)}};
  plan.bytes = real_bytes(setup, size * static_cast<double>(values * setup.numbers.at("rounds")));
  plan.has_ceiling = false;
  return plan;
}

}  // namespace
}  // namespace twinkern::memspaces

std::shared_ptr<const twinkern::Workload> twinkern::memspaces_workload() {
  return assemble<Separate<memspaces::Adding>>(
      {.name = "memspaces",
       .summary = "the same sum from each kind of memory",
       .iteration = "launch",
       .variants = {{"global", "global memory, through its caches", {256, 1, 1}, true},
                    {"shared", "staged in shared memory by each block", {256, 1, 1}, true},
                    {"constant", "constant memory", {256, 1, 1}, true},
                    {"texture", "a texture, or in OpenCL an image", {256, 1, 1}, true},
                    {"local", "each thread's own copy, spilled to memory", {256, 1, 1}, true},
                    {"registers", "each thread's own copy of up to 64 values", {256, 1, 1}}},
       .parameters = {{"size", "threads", 1, 1 << 30, {1 << 20}, {1000}},
                      {"values", "that every thread adds up", 1, 1024, {256}, {256}},
                      {"rounds", "over the values", 1, 256, {8}, {2}}},
       .summary_table =
           Summary{Rate::bytes,
                   "All threads read the same value at once, which every cache broadcasts, and the "
                   "rate counts it for each. A spilled array is the exception: each thread has a "
                   "copy of its own. The totals stay in global memory, where other blocks read "
                   "them in the next launch."}},
      memspaces::plan_of);
}
