#include "workloads/assembled.hpp"
#include "workloads/memory/workloads.hpp"
#include "workloads/reals.hpp"

namespace twinkern::launch {
namespace {

constexpr std::uint32_t verified_launches = 16;

class Launching : public Instance {
 public:
  Launching(const Setup& setup, Module& module, const Buffers& buffers)
      : module_(module),
        waits_(setup.words.at("mode") == "latency"),
        threads_(size_of(setup) * setup.block[0]),
        count_(*buffers.at("count")),
        empty_(module.bind(launch_over("launch_empty", threads_, setup, {&count_}))),
        counting_(module.bind(launch_over("launch_count", threads_, setup, {&count_}))) {}

  void reset() override { count_.fill(0); }
  void iterate() override { launch(*empty_); }

  std::optional<Verification> verify() override {
    for (std::uint32_t i = 0; i < verified_launches; ++i) {
      launch(*counting_);
      iterate();
    }
    return verification_of(
        worst_in<std::uint32_t>(
            count_,
            [&](std::size_t /*i*/) { return static_cast<double>(threads_ * verified_launches); }),
        "the threads of a counting kernel, launched in turn with the empty one");
  }

 private:
  void launch(Kernel& kernel) {
    kernel.enqueue();
    if (waits_) module_.device().finish();
  }

  Module& module_;
  bool waits_;
  std::uint64_t threads_;
  Buffer& count_;
  std::unique_ptr<Kernel> empty_;
  std::unique_ptr<Kernel> counting_;
};

Plan plan_of(const Setup& setup) {
  Plan plan{embedded_program("launch")};
  plan.program.kernels = {"launch_empty", "launch_count"};
  plan.buffers["count"] = sizeof(std::uint32_t);
  plan.waits_on_host = setup.words.at("mode") != "queued";
  plan.has_ceiling = false;
  return plan;
}

Strings modes() { return {"latency", "throughput", "queued"}; }

}  // namespace
}  // namespace twinkern::launch

std::shared_ptr<const twinkern::Workload> twinkern::launch_workload() {
  return assemble<Separate<launch::Launching>>(
      {.name = "launch",
       .summary = "the latency and throughput of an empty kernel",
       .iteration = "launch",
       .variants = {{"matched", "a kernel with no statement", {32, 1, 1}, true}},
       .parameters = {{"size", "blocks", 1, 1 << 16, {1}, {1}},
                      choice("mode", "what is timed", launch::modes(), launch::modes())},
       .summary_table = Summary{Rate::iterations,
                                "latency: a launch, and the wait for its end. throughput: many "
                                "launches and one wait, which is the host's pace. queued: launches "
                                "that are already waiting, which is the device's pace."}},
      launch::plan_of);
}
