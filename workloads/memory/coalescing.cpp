#include <set>

#include "core/util/random.hpp"
#include "workloads/assembled.hpp"
#include "workloads/memory/workloads.hpp"
#include "workloads/reals.hpp"

namespace twinkern::coalescing {
namespace {

constexpr std::uint64_t lanes = 32;
constexpr std::uint64_t sector_bytes = 32;
constexpr std::uint64_t most_inputs = std::uint64_t{1} << 31U;

std::uint64_t inputs_of(const Setup& setup) {
  return (size_of(setup) - 1) * setup.numbers.at("stride") + setup.numbers.at("offset") + 1;
}

class Gathering : public Instance {
 public:
  Gathering(const Setup& setup, Module& module, const Buffers& buffers)
      : setup_(setup),
        stride_(setup.numbers.at("stride")),
        offset_(setup.numbers.at("offset")),
        seed_(static_cast<std::uint32_t>(random_bits(setup.seed, 0))),
        out_(*buffers.at("out")) {
    Buffer* const in = buffers.at("in").get();
    const auto inputs = static_cast<std::uint32_t>(inputs_of(setup));
    fill_ = module.bind(
        launch_over("gather_input", inputs, setup, {in, scalar(inputs), scalar(seed_)}));
    kernel_ = module.bind(launch_over(
        "gather", size_of(setup), setup,
        {in, &out_, word_of(setup, "size"), word_of(setup, "stride"), word_of(setup, "offset")}));
  }

  void reset() override {
    fill_->enqueue();
    out_.poison();
  }
  void iterate() override { kernel_->enqueue(); }

  std::optional<Verification> verify() override {
    iterate();
    return verification_of(
        worst_real(out_, setup_.precision,
                   [&](std::size_t i) { return scrambled(i * stride_ + offset_, seed_) >> 8U; }),
        "every value, exactly");
  }

  [[nodiscard]] Params observe(const DeviceInfo& /*device*/) const override {
    std::set<std::uint64_t> sectors;
    for (std::uint64_t lane = 0; lane < std::min({lanes, setup_.block[0], size_of(setup_)}); ++lane)
      sectors.insert((lane * stride_ + offset_) * bytes_of(setup_.precision) / sector_bytes);
    return {{"sectors", std::ssize(sectors)}};
  }

 private:
  Setup setup_;
  std::uint64_t stride_;
  std::uint64_t offset_;
  std::uint32_t seed_;
  Buffer& out_;
  std::unique_ptr<Kernel> fill_;
  std::unique_ptr<Kernel> kernel_;
};

Plan plan_of(const Setup& setup) {
  const auto size = static_cast<double>(size_of(setup));
  Plan plan{program_of("coalescing", setup)};
  plan.program.kernels = {"gather", "gather_input"};
  plan.buffers = {{"in", real_bytes(setup, static_cast<double>(inputs_of(setup)))},
                  {"out", real_bytes(setup, size)}};
  plan.bytes = real_bytes(setup, 2 * size);
  return plan;
}

bool settle(Setup& setup, bool /*on_gpu*/) {
  if (inputs_of(setup) <= most_inputs) return true;
  throw InputError(
      fmt::format("the input has 2^31 values at most; at stride {}, the nearest size is {}",
                  setup.numbers.at("stride"),
                  (most_inputs - 1 - setup.numbers.at("offset")) / setup.numbers.at("stride") + 1));
}

}  // namespace
}  // namespace twinkern::coalescing

std::shared_ptr<const twinkern::Workload> twinkern::coalescing_workload() {
  return assemble<Separate<coalescing::Gathering>>(
      {.name = "coalescing",
       .summary = "reads of global memory, by their stride and offset",
       .iteration = "pass",
       .variants = {{"matched", "out[i] = in[i * stride + offset]", {256, 1, 1}, true}},
       .parameters = {{"size", "threads", 1, 1 << 30, {1 << 25}, {20000}},
                      {"offset", "values before the first one read", 0, 1024, {0, 1}, {0, 1}},
                      {"stride",
                       "values between neighbouring threads",
                       1,
                       1024,
                       {1, 2, 4, 8, 16, 32},
                       {1, 2, 16}}},
       .summary_table =
           Summary{Rate::bytes,
                   "Memory is fetched in sectors of 32 bytes, whether all of one is used or not. "
                   "sectors is how many a warp's addresses touch on an NVIDIA GPU. The rate counts "
                   "only the bytes that are used. An offset costs one more sector, which the cache "
                   "keeps for the next warp."},
       .settle = coalescing::settle},
      coalescing::plan_of);
}
