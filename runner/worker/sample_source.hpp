#pragma once

#include <optional>

#include "core/timing/sampler.hpp"
#include "core/workload/case_spec.hpp"

namespace twinkern {

/// Timing a group of cases needs only this much of a worker, so a test can stand in for the worker.
class SampleSource {
 public:
  virtual ~SampleSource() = default;

  /// Returns the number of iterations that one sample of the case should take.
  virtual std::size_t warm_up(const CaseSpec& spec) = 0;
  virtual Sample sample(const CaseSpec& spec, Timer timer, std::size_t iterations) = 0;
  /// Drops the loaded cases, and returns whether there is room to load them in a new placement.
  virtual bool next_placement() = 0;
  virtual std::optional<std::uint64_t> clock_mhz(const DeviceInfo& device) = 0;
  /// Returns how much of its timeout the case has used.
  [[nodiscard]] virtual double spent_s(const CaseSpec& spec) const = 0;
  /// Reads the steady clock on which budgets are spent. Only differences have a meaning.
  [[nodiscard]] virtual double now_s() const = 0;
};

}  // namespace twinkern
