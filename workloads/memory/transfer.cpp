#include "core/util/random.hpp"
#include "workloads/assembled.hpp"
#include "workloads/memory/workloads.hpp"
#include "workloads/reals.hpp"

namespace twinkern::transfer {
namespace {

constexpr std::uint64_t most_blocks = 1024;

/// A copy is timed until it has ended. Kernels write and verify the device's side of it, so the
/// bytes cannot have stayed on the host.
class Copying : public Instance {
 public:
  Copying(const Setup& setup, Module& module, const Buffers& buffers)
      : module_(module),
        direction_(setup.words.at("direction")),
        is_pinned_(setup.variant == "pinned"),
        seed_(static_cast<std::uint32_t>(random_bits(setup.seed, 0))),
        bytes_(*buffers.at("bytes")),
        source_(direction_ == "within" ? *buffers.at("source") : bytes_),
        right_(*buffers.at("right")) {
    const std::uint64_t threads =
        std::min(blocks_over(size_of(setup), 64), most_blocks * setup.block[0]);
    const Scalar size = word_of(setup, "size");
    write_ =
        module.bind(launch_over("transfer_write", threads, setup, {&source_, size, scalar(seed_)}));
    count_ = module.bind(
        launch_over("transfer_count", threads, setup, {&bytes_, size, scalar(seed_), &right_}));
  }

  void reset() override {
    right_.fill(0);
    bytes_.poison();
    if (direction_ != "to") write_->enqueue();
    if (direction_ == "within") return;
    const std::span<std::byte> all = host();
    const std::byte flipped{direction_ == "to" ? std::uint8_t{0} : std::uint8_t{0xff}};
#pragma omp parallel for schedule(static) if (all.size() > (1U << 20U))
    for (std::size_t i = 0; i < all.size(); ++i) all[i] = pattern(i) ^ flipped;
  }

  void iterate() override {
    if (direction_ == "within") return bytes_.copy_from(source_);
    direction_ == "to" ? bytes_.write_from(host()) : bytes_.read_into(host());
  }

  std::optional<Verification> verify() override {
    iterate();
    std::size_t right = 0;
    if (direction_ == "from") {
      const std::span<const std::byte> all = host();
#pragma omp parallel for schedule(static) reduction(+ : right) if (all.size() > (1U << 20U))
      for (std::size_t i = 0; i < all.size(); ++i) right += all[i] == pattern(i) ? 1 : 0;
    } else {
      count_->enqueue();
      right = right_.read<std::uint32_t>(1)[0];
    }
    Verification verification{
        std::abs(static_cast<double>(bytes_.bytes()) - static_cast<double>(right)), 0,
        "every byte, where it arrives"};
    verification.unit = "bytes";
    if (!verification.passed())
      verification.worst = fmt::format("{} of {} bytes are right", right, bytes_.bytes());
    return verification;
  }

  [[nodiscard]] Params observe(const DeviceInfo& device) const override {
    if (device.kind == DeviceKind::gpu) return {};
    return {{"bus", "none"}};
  }

 private:
  [[nodiscard]] std::byte pattern(std::size_t i) const {
    return static_cast<std::byte>(scrambled(i, seed_) >> 24U);
  }

  std::span<std::byte> host() {
    if (!is_pinned_) {
      pageable_.resize(bytes_.bytes());
      return pageable_;
    }
    if (!pinned_) pinned_ = module_.device().allocate_pinned(bytes_.bytes());
    return {pinned_.get(), bytes_.bytes()};
  }

  Module& module_;
  std::string direction_;
  bool is_pinned_;
  std::uint32_t seed_;
  Buffer& bytes_;
  Buffer& source_;
  Buffer& right_;
  std::unique_ptr<Kernel> write_;
  std::unique_ptr<Kernel> count_;
  std::vector<std::byte> pageable_;
  PinnedMemory pinned_;
};

Plan plan_of(const Setup& setup) {
  const auto size = static_cast<double>(size_of(setup));
  const bool is_within = setup.words.at("direction") == "within";
  Plan plan{embedded_program("transfer")};
  plan.program.kernels = {"transfer_write", "transfer_count"};
  plan.buffers = {{"bytes", size}, {"right", sizeof(std::uint32_t)}};
  if (is_within) plan.buffers["source"] = size;
  plan.bytes = is_within ? 2 * size : size;
  // The host may hold a pageable and a pinned copy for each of the two APIs.
  plan.host_bytes = is_within ? 0 : 4 * size;
  plan.waits_on_host = plan.crosses_bus = !is_within;
  plan.has_ceiling = is_within;
  return plan;
}

bool settle(Setup& setup, bool /*on_gpu*/) {
  return (setup.variant == "device") == (setup.words.at("direction") == "within");
}

}  // namespace
}  // namespace twinkern::transfer

std::shared_ptr<const twinkern::Workload> twinkern::transfer_workload() {
  return assemble<Separate<transfer::Copying>>(
      {.name = "transfer",
       .summary = "copies to, from and within the device, by the API's own calls",
       .iteration = "copy",
       .variants = {{"pageable", "to or from ordinary host memory", {256, 1, 1}, true},
                    {"pinned", "to or from page-locked host memory", {256, 1, 1}, true},
                    {"device", "within the device", {256, 1, 1}, true}},
       .parameters = {choice("direction", "as seen from the device", {"to", "from", "within"},
                             {"to", "from", "within"}),
                      {"size",
                       "bytes",
                       1,
                       std::int64_t{1} << 31U,
                       {1 << 10, 1 << 14, 1 << 18, 1 << 22, 1 << 26, 1 << 30},
                       {1 << 10, 1 << 20}}},
       .summary_table = Summary{Rate::bytes,
                                "A small copy costs its latency, and a large one the bus. The "
                                "driver stages pageable memory through pinned memory of its own. "
                                "Within the device, a byte counts as read and as written."},
       .settle = transfer::settle},
      transfer::plan_of);
}
