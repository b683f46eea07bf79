#pragma once

#include <map>
#include <optional>
#include <vector>

#include "core/workload/workload.hpp"
#include "runner/plan/hardware.hpp"
#include "runner/plan/request.hpp"

namespace twinkern {

/// Axes hold a validated request with its defaults filled in. The request's cases are the product
/// of the lists.
struct Axes {
  WorkloadInfo workload;
  std::vector<Contender> contenders;
  std::vector<Variant> variants;
  std::vector<Precision> precisions;
  std::vector<Dim3> blocks;  ///< Where the list is empty, each variant has its own block.
  std::map<std::string, std::vector<std::int64_t>> numbers;
  std::map<std::string, Strings> words;
  /// The request gives values for the parameters with these names, including those that take words.
  Strings given_parameters;
  /// The key is a contender's label.
  std::map<std::string, std::vector<CompileSettings>> all_compile_settings;
  std::vector<Timer> timers;
  Hardware hardware;
  bool count_executed = false;
  bool cold = false;
  double budget_s = 0;
  bool has_default_budget = true;
  double timeout_s = 0;
  std::uint64_t seed = 1;
  std::string outputs_folder;

  /// The count is a double, since the product can overflow any integer.
  [[nodiscard]] double case_count() const;
};

/// Throws InputError, which names the option, or the file and line.
Axes read_axes(const Request& request, const Catalogue& catalogue, const Hardware& hardware = {});

/// A workload's PTX has its size compiled in, so a request without a size gets the smallest default
/// one. A parameter of named inputs that is not given gets its first default.
Request with_one_size(Request request, const Catalogue& catalogue);

/// Throws InputError for a baseline, which has no kernels for the command to work on.
void refuse_baselines(const Axes& axes, const std::string& command);

}  // namespace twinkern
