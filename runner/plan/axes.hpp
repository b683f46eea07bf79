#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/workload/workload.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// A request, checked and with its defaults filled in. Its cases are the product of the lists.
struct Axes {
  WorkloadInfo workload;
  std::vector<Contender> contenders;
  std::vector<Variant> variants;
  std::vector<Precision> precisions;
  std::vector<Dim3> blocks;  ///< none: each variant's own
  std::map<std::string, std::vector<std::int64_t>> numbers;
  std::map<std::string, Strings> words;
  Strings given_numbers;  ///< the parameters that are not at their defaults
  std::map<std::string, std::vector<CompileSettings>>
      all_compile_settings;  ///< These are held by contender.
  std::vector<Timer> timers;
  bool on_gpu = false;
  bool count_executed = false;
  bool cold = false;
  double budget_s = 0;
  double timeout_s = 0;
  std::uint64_t seed = 1;
  std::string outputs_folder;

  /// A double, since the product can pass any integer.
  [[nodiscard]] double case_count() const;
};

/// Throws InputError, with the option or the file and line.
Axes read_axes(const Request& request, const Catalogue& catalogue, bool on_gpu);

/// PTX has its size compiled in, so where no size is asked for, that of the workload's PTX is its
/// smallest usual one.
Request with_one_size(Request request, const Catalogue& catalogue);

/// For the commands that work on kernels. Throws InputError.
void refuse_baselines(const Axes& axes, const std::string& command);

}  // namespace twinkern
