#include "workloads/assembled.hpp"
#include "workloads/memory/workloads.hpp"
#include "workloads/reals.hpp"

namespace twinkern::atomics {
namespace {

class Counting : public Instance {
 public:
  Counting(const Setup& setup, Module& module, const Buffers& buffers)
      : is_racy_(setup.variant == "racy"),
        threads_(setup.numbers.at("size")),
        buffer_(*buffers.at("count")),
        kernel_(module.bind(launch_over("count_" + setup.variant, threads_, setup,
                                        {&buffer_, word_of(setup, "size")}))) {}

  void reset() override { buffer_.fill(0); }
  void iterate() override { kernel_->enqueue(); }

  /// Lost updates are an observation. Only a count that no order of the threads gives is an error.
  std::optional<Verification> verify() override {
    iterate();
    count_ = buffer_.read<std::uint32_t>(1)[0];
    const std::int64_t least = is_racy_ ? 1 : threads_;
    Verification verification{
        static_cast<double>(std::abs(count_ - std::clamp(count_, least, threads_))), 0,
        is_racy_ ? "a racy count lies between 1 and the threads; not compared: the exact count of "
                   "`racy`, which loses updates on purpose"
                 : "an atomic count is that of the threads"};
    verification.unit = "absolute";
    if (!verification.passed())
      verification.worst = fmt::format("{} threads counted to {}", threads_, count_);
    return verification;
  }

  [[nodiscard]] Params observe(const DeviceInfo& /*device*/) const override {
    return {{"count", count_}, {"lost", threads_ - count_}};
  }

 private:
  bool is_racy_;
  std::int64_t threads_;
  Buffer& buffer_;
  std::unique_ptr<Kernel> kernel_;
  std::int64_t count_ = 0;
};

Plan plan_of(const Setup& setup) {
  Plan plan{embedded_program("atomics")};
  plan.program.kernels = {"count_" + setup.variant};
  plan.buffers["count"] = sizeof(std::uint32_t);
  plan.has_ceiling = false;
  return plan;
}

}  // namespace
}  // namespace twinkern::atomics

std::shared_ptr<const twinkern::Workload> twinkern::atomics_workload() {
  return assemble<Separate<atomics::Counting>>(
      {.name = "atomics",
       .summary = "every thread adds 1 to one counter, with and without atomics",
       .iteration = "count",
       .variants = {{"racy", "a plain load, addition and store", {256, 1, 1}, true},
                    {"atomic", "an atomic addition", {256, 1, 1}, true}},
       .parameters = {{"size", "threads", 1, 1 << 30, {1 << 14, 1 << 20}, {1 << 14}}},
       .summary_table =
           Summary{Rate::none,
                   "Threads that read the counter at the same time all write back the same number, "
                   "so a racy count loses updates. How many differs from launch to launch; these "
                   "are of one. A CPU runs few threads at a time, and may lose none."}},
      atomics::plan_of);
}
