#include "tests/support/samples.hpp"

#include <fmt/format.h>

#include "core/analysis/comparison.hpp"

namespace twinkern::test {

DeviceInfo sample_card(const std::string& api) {
  DeviceInfo card;
  card.api = api;
  card.selector = "0";
  card.name = "Card";
  card.kind = DeviceKind::gpu;
  card.uuid = "first";
  card.memory_bytes = card.max_buffer_bytes = std::uint64_t{1} << 34U;
  card.cache_bytes = 1U << 20U;
  card.max_block_threads = 1024;
  card.max_block = {1024, 1024, 64};
  card.has_f64 = card.has_clock = true;
  return card;
}

CaseResult sample_case(const std::string& api, const std::string& variant, std::int64_t size,
                       double time_s) {
  CaseResult result;
  result.id = fmt::format("fdtd/{}/{}/{}", variant, api, size);
  result.group = std::to_string(size);
  result.workload = "fdtd";
  result.variant = variant;
  result.contender = result.api = api;
  result.device = sample_card(api);
  result.params = {{"size", size}, {"precision", "f64"}, {"block", "16x16"}};
  result.verification = Verification{1e-16, 1e-14, "every cell"};
  Timing time;
  time.median_s = time.low_s = time.high_s = time.wall_s = time_s;
  for (int i = -5; i <= 5; ++i) time.samples_s.push_back(time_s * (1 + 0.01 * i));
  time.timer = Timer::stamps;
  time.iteration = "time step";
  result.time = time;
  result.metrics = Metrics{100, 10, 0.5};
  KernelRecord& kernel = result.kernels.emplace_back();
  kernel.name = "fdtd_ez";
  kernel.instructions = api == "cuda" ? 31 : 33;
  kernel.opcodes = {{"fma.rn.f64", api == "cuda" ? 2 : 1}};
  kernel.executed = true;
  return result;
}

Results sample_results(std::vector<CaseResult> cases) {
  Results results;
  results.complete = true;
  results.machine.devices = {sample_card("cuda"), sample_card("opencl")};
  results.cases = std::move(cases);
  results.comparisons = compare_cases(results.cases);
  return results;
}

}  // namespace twinkern::test
