#pragma once

#include "core/results/profile.hpp"
#include "core/util/text.hpp"

namespace twinkern {

struct SampledInstruction {
  std::string opcode;
  std::uint64_t address = 0;
  LineProfile counts{};  ///< The counts have no place yet.
};

/// A SampledKernel is one profiled launch.
struct SampledKernel {
  std::string name;
  std::vector<SampledInstruction> instructions{};
};

/// Reads Nsight Compute's source page as CSV, and gives the launches in their order.
std::vector<SampledKernel> read_source_page(const std::string& csv);

/// Says why Nsight Compute's output holds no profile, and how to get one.
std::string why_no_counters(const std::string& output);

}  // namespace twinkern
