#pragma once

#include <optional>

#include "core/timing/sampler.hpp"
#include "core/workload/case_spec.hpp"

namespace twinkern {

/// A Placement says where the cases on GPUs are loaded next. Their buffers are always new.
struct Placement {
  bool has_new_contexts = false;
  /// The devices with these keys take the same memory as the others on their card.
  Strings sharing{};
};

/// Timing a group of cases needs only this much of a worker, so a test can stand in for the worker.
class SampleSource {
 public:
  virtual ~SampleSource() = default;

  /// Returns the number of iterations that one sample of the case should take.
  virtual std::size_t warm_up(const CaseSpec& spec) = 0;
  virtual Sample sample(const CaseSpec& spec, Timer timer, std::size_t iterations) = 0;
  virtual void place(const Placement& placement) = 0;
  /// Does all that the case needs before its first sample in a placement. Returns the reason where
  /// it could not share its memory as the placement says.
  virtual std::optional<std::string> make_ready(const CaseSpec& spec, Timer timer) = 0;
  virtual Watch watch(const DeviceInfo& device, double seconds) = 0;
  /// Tells whether another program copies to or from the card, which no watch sees.
  virtual bool is_bus_busy(const DeviceInfo& /*device*/) { return false; }
  virtual Strings other_programs(const DeviceInfo& device) = 0;
  /// Leaves the devices idle.
  virtual void rest(double seconds) = 0;
  /// Returns how much of its timeout the case has used.
  [[nodiscard]] virtual double spent_s(const CaseSpec& spec) const = 0;
  /// Reads the steady clock on which budgets are spent. Only differences have a meaning.
  [[nodiscard]] virtual double now_s() const = 0;
};

}  // namespace twinkern
