#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/workload.hpp"
#include "runner/request.hpp"

namespace twinkern {

/// A request, checked and with its defaults filled in. Its cases are the product of the lists.
struct Axes {
  WorkloadInfo workload;
  Strings apis;
  std::vector<Variant> variants;
  std::vector<Precision> precisions;
  std::vector<Dim3> blocks;  ///< none: each variant's own
  std::map<std::string, std::vector<std::int64_t>> numbers;
  std::vector<Timer> timers;
  bool cold = false;
  double budget_s = 0;
  double timeout_s = 0;
  std::uint64_t seed = 1;

  /// A double, since the product can pass any integer.
  [[nodiscard]] double case_count() const;
};

/// Throws InputError, with the option or the file and line.
Axes read_axes(const Request& request, const Catalogue& catalogue, bool on_gpu);

}  // namespace twinkern
