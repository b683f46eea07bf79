#pragma once

#include <algorithm>
#include <optional>

#include "core/system/host.hpp"
#include "runner/execute/case_run.hpp"

namespace twinkern {

/// Eta estimates the time that a run still needs from a rough cost for each case, scaled by the
/// time that the finished cases took.
class Eta {
 public:
  void expect(const CaseRun& case_run) { total_ += cost(case_run); }
  void start() { watch_ = {}; }
  void finish(const CaseRun& case_run) {
    done_ += cost(case_run);
    done_s_ = watch_.elapsed_s();
  }

  [[nodiscard]] std::optional<double> remaining_s() const {
    if (done_ == 0) return std::nullopt;
    const double rest_s = (total_ - done_) * done_s_ / done_;
    return std::max(rest_s - (watch_.elapsed_s() - done_s_), 0.0);
  }

 private:
  /// The cost is in nominal seconds, and covers compiling, sampling and work that grows with the
  /// data.
  static double cost(const CaseRun& case_run) {
    const double bytes_per_s = case_run.device.kind == DeviceKind::gpu ? 3e9 : 1e8;
    return 0.3 + case_run.spec.budget_s / 4 + case_run.plan.buffer_bytes() / bytes_per_s;
  }

  Stopwatch watch_;
  double total_ = 0;
  double done_ = 0;
  double done_s_ = 0;
};

}  // namespace twinkern
