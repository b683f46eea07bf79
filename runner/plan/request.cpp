#include "runner/plan/request.hpp"

#include <algorithm>

#include "backends/ptx_compilers.hpp"
#include "backends/registry.hpp"
#include "core/workload/case_spec.hpp"
#include "workloads/catalogue.hpp"

namespace twinkern {

namespace {

const std::vector<OptionInfo>& options_of_inputs() {
  static const std::vector<OptionInfo> options = [] {
    std::vector<OptionInfo> found;
    for (const auto& workload : builtin_catalogue()) {
      for (const Parameter& parameter : workload->info().parameters) {
        if (parameter.inputs && !contains(names_in(found), parameter.name))
          found.push_back({parameter.name, "LIST", parameter.inputs->help});
      }
    }
    return found;
  }();
  return options;
}

std::vector<OptionInfo> list_run_options() {
  std::vector<OptionInfo> options{
      {"api", "LIST", join(api_names(), ", ") + " (default: all)", 0, api_names()},
      {"contender", "LIST", "labels of a pair file's [[contender]] tables (default: all)"},
      {"variant", "LIST", "see `twinkern list` (default: matched,tuned)"},
      {"size", "LIST", "18,34 or 128:2560:32 or 1Ki:64Mi:x4 (default: suits the device)"},

      {"baselines", "", "also run cuBLAS, cuSPARSE and OpenMP, where the workload has them"},
      {"precision", "LIST", "f32, f64 (default: the workload's)", 0, enum_names(Precision())},
      {"block", "LIST", "threads of a block: 16x16,32x8 (default: the variant's)"},
      {"set", "NAME=LIST", "another parameter of the workload; may be repeated"},
      {"arch", "LIST", "for CUDA: compute_60,compute_70, or compute_60:sm_90 for a cubin"},
      {"compiler", "LIST", "for CUDA: nvrtc, nvcc, clang (default: the first found)", 0,
       compiler_names()},
      {"cuda-options", "TEXT", "one set of compiler options; repeat it for more, '' for none"},
      {"opencl-options", "TEXT", "likewise"},
      {"toolkit", "DIR", "the CUDA toolkit to compile with; may be repeated"},
      {"ptx", "FILE|DIR", "run this PTX, as dumped or edited, in place of compiling"},
      {"executed", "", "count the instructions that are executed, in a run apart from the timing"},
      {"timer", "LIST", "auto, stamps, events, wall (default: auto, the best at hand)", 0,
       enum_names(Timer())},
      {"cold", "", "flush the last-level cache before each timed iteration"},
      {"budget", "SECONDS",
       "sampling time for one case (default: 1 on a GPU, and 6 or more for a problem; else 0.25)"},
      {"timeout", "SECONDS", "fail a case that takes longer (default: 120, or 4 budgets)"},
      {"seed", "N", "of the inputs and the order of sampling (default: 1)"},
      {"save-outputs", "DIR", "write a pair file's outputs there as .npy, also wrong ones"}};
  options.insert(std::ranges::find(options, "size", &OptionInfo::name) + 1,
                 options_of_inputs().begin(), options_of_inputs().end());
  for (const Backend& backend : backends())
    options.push_back(
        {device_option(backend.name), "DEVICE", backend.device_help, 0, backend.device_choices});
  return options;
}

}  // namespace

const std::vector<OptionInfo>& run_options() {
  static const std::vector<OptionInfo> options = list_run_options();
  return options;
}

Strings input_options() { return names_in(options_of_inputs()); }

Strings compile_option_names(Language language) {
  if (language == Language::cuda) return {"arch", "compiler", options_option(language), "toolkit"};
  return {options_option(language)};
}

std::string options_option(Language language) { return name_of(language) + "-options"; }

std::string device_option(const std::string& api) { return api + "-device"; }

void override_settings(Request& request, const Settings& overrides) {
  const auto parameter = [](const std::string& value) { return trim(split(value, '=')[0]); };
  for (const auto& [name, setting] : overrides) {
    Setting merged = setting;
    if (name == "set") {
      for (const std::string& own : request.settings["set"].values) {
        if (std::ranges::count(setting.values, parameter(own), parameter) == 0) {
          merged.values.push_back(own);
        }
      }
    }
    request.settings[name] = merged;
  }
}

}  // namespace twinkern
