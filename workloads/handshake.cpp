#include "workloads/handshake.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "core/util/random.hpp"
#include "workloads/assembled.hpp"

namespace twinkern::handshake {
namespace {

constexpr std::size_t outputs = 3;

class Exchange : public Instance {
 public:
  Exchange(const Setup& setup, Module& module, const Buffers& buffers)
      : out_(*buffers.at("out")),
        passes_(setup.numbers.at("size")),
        start_(static_cast<std::int32_t>(random_bits(setup.seed, 0) >> 34U)),
        kernel_(module.bind({"handshake", {1, 1, 1}, setup.block, {&out_, scalar(start_)}})) {}

  void reset() override { out_.poison(); }
  void iterate() override { kernel_->enqueue(); }

  /// How far the lanes get is an observation, not an error. Verification fails only for counts that
  /// no interleaving of the two lanes could give.
  std::optional<Verification> verify() override {
    iterate();
    const auto values = out_.read<std::int32_t>(outputs);
    const std::int64_t first = received_ = values[0];
    const std::int64_t second = values[1];
    const std::int64_t moves = std::int64_t{values[2]} - start_;
    const bool in_step =
        first >= 0 && second <= passes_ && (second == first || second == first + 1);
    const std::int64_t sent = std::min(first + 1, passes_) + second;
    Verification verification{in_step && moves == sent ? 0.0 : 1.0, 0,
                              "the token against both lanes' counts"};
    verification.unit = "absolute";
    if (!verification.passed()) {
      verification.worst =
          fmt::format("the lanes count {} and {} of {} passes, and the token moved {} times", first,
                      second, passes_, moves);
    }
    return verification;
  }

  [[nodiscard]] Params observe(const DeviceInfo& device) const override {
    std::string scheduling = received_ == passes_ ? "independent" : "lockstep";
    // A lane that received some passes was not in lockstep, but timed out before the last.
    if (received_ > 0 && received_ < passes_) scheduling = "unclear";
    if (device.kind != DeviceKind::gpu && device.architecture == 0) scheduling = "no warps";
    return {{"passes", received_}, {"scheduling", scheduling}};
  }

 private:
  Buffer& out_;
  std::int64_t passes_;
  std::int32_t start_;
  std::unique_ptr<Kernel> kernel_;
  std::int64_t received_ = 0;
};

WorkloadInfo handshake_info() {
  // The lower bound of `patience` is well above what a waiting lane takes to yield, and the upper
  // bound keeps a launch under a second.
  return {.name = "handshake",
          .summary = "which warp scheduling is in force: two lanes pass a token",
          .iteration = "exchange",
          .variants = {{"matched", "one block, the same in both APIs", {32, 1, 1}, true}},
          .parameters = {
              {"size", "passes in each direction", 1, 1 << 16, {8}, {8}},
              {"patience", "looks before a lane gives up", 1 << 10, 1 << 22, {4096}, {4096}}}};
}

Plan handshake_plan(const Setup& setup) {
  if (setup.block[0] < 2) throw Unsupported("a handshake takes a block of two threads or more");
  Plan plan{embedded_program("handshake")};
  plan.program.kernels = {"handshake"};
  plan.program.defines = {{"TK_SIZE", std::to_string(setup.numbers.at("size"))},
                          {"TK_PATIENCE", std::to_string(setup.numbers.at("patience"))}};
  plan.bytes = plan.buffers["out"] = outputs * sizeof(std::int32_t);
  return plan;
}

}  // namespace
}  // namespace twinkern::handshake

std::shared_ptr<const twinkern::Workload> twinkern::handshake_workload() {
  return assemble<Separate<handshake::Exchange>>(handshake::handshake_info(),
                                                 handshake::handshake_plan);
}
