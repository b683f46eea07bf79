#include "runner/tune/tune.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/util/group_by.hpp"
#include "runner/plan/axes.hpp"
#include "runner/plan/cases.hpp"
#include "runner/plan/compile_settings.hpp"
#include "runner/plan/contenders.hpp"
#include "runner/tune/search.hpp"

namespace twinkern {
namespace {

constexpr double gpu_search_s = 20;
constexpr double cpu_search_s = 5;

/// The sides are powers of two, and a block has from one warp to 1024 threads.
std::vector<Dim3> usual_blocks(std::size_t dimensions) {
  std::vector<Dim3> blocks;
  for (std::uint64_t x = 4; x <= 1024; x *= 2) {
    for (std::uint64_t y = 1; y <= (dimensions > 1 ? 1024 / x : 1); y *= 2) {
      for (std::uint64_t z = 1; z <= (dimensions > 2 ? 1024 / x / y : 1); z *= 2) {
        if (x * y * z >= 32) blocks.push_back({x, y, z});
      }
    }
  }
  return blocks;
}

/// Returns the parameter's own candidates, or else every value of a short range. A long range gives
/// its ends and the powers of two between them.
std::vector<std::int64_t> usual_values(const Parameter& parameter) {
  if (!parameter.candidates.empty()) return parameter.candidates;
  std::vector<std::int64_t> values{parameter.min};
  while (values.back() < parameter.max) {
    const std::int64_t last = values.back();
    const bool by_one =
        !parameter.is_power_of_two && (parameter.max - parameter.min < 8 || last < 1);
    const std::uint64_t next =
        by_one ? last + 1 : std::bit_floor(static_cast<std::uint64_t>(last)) * 2;
    values.push_back(by_one
                         ? last + 1
                         : static_cast<std::int64_t>(std::min<std::uint64_t>(next, parameter.max)));
  }
  return values;
}

/// Appends a copy of each case for each value, which `set` puts into the copy. The first case stays
/// first.
template <class Value, class Set>
void multiply(std::vector<CaseSpec>& cases, const std::vector<Value>& values, const Set& set) {
  for (std::size_t i = 0, count = cases.size(); i < count; ++i) {
    for (const Value& value : values) {
      CaseSpec spec = cases[i];
      set(spec.setup, value);
      cases.push_back(std::move(spec));
    }
  }
}

class Tuner : public JobMethod {
 public:
  Tuner(Request request, const Catalogue& catalogue)
      : request_(std::move(request)),
        catalogue_(catalogue),
        axes_(read_axes(request_, catalogue)) {}

  [[nodiscard]] std::string name() const override { return "tune"; }

  std::vector<CaseSpec> choose_cases(std::vector<CaseSpec> specs, RunEnvironment& environment,
                                     Observer& observer) override {
    const std::string& size = axes_.workload.size;
    if (axes_.numbers.contains(size) && !contains(axes_.given_parameters, size)) {
      const auto size_of = [&](const CaseSpec& spec) {
        return spec.setup.numbers.contains(size) ? spec.setup.numbers.at(size) : 0;
      };
      const std::int64_t largest = size_of(std::ranges::max(specs, {}, size_of));
      std::erase_if(specs, [&](const CaseSpec& spec) { return size_of(spec) != largest; });
    }
    const double usual_s = environment.choice().all_gpus() ? gpu_search_s : cpu_search_s;
    const double budget_s = axes_.has_default_budget ? usual_s : axes_.budget_s;
    const auto key = [](const CaseSpec& spec) {
      return join({spec.group, spec.setup.variant, spec.contender}, "\n");
    };
    std::vector<CaseSpec> cases;
    for (std::vector<CaseSpec>& given : group_by<CaseSpec>(std::move(specs), key)) {
      const std::vector<CaseSpec> candidates = with_usual_values(std::move(given));
      auto [tuning, best] = search(candidates, budget_s, catalogue_, environment, observer);
      tuning.options = arguments_for(candidates[best]);
      tunings_.push_back(std::move(tuning));
      cases.push_back(candidates[0]);
      if (best != 0) cases.push_back(candidates[best]);
    }
    for (CaseSpec& spec : cases) spec.inspect = true;
    return cases;
  }

  void conclude(Results& results, const JobResources& /*resources*/) const override {
    results.tunings = tunings_;
  }

 private:
  /// Adds the usual values of the block and of each tuning parameter, unless the user listed some.
  [[nodiscard]] std::vector<CaseSpec> with_usual_values(std::vector<CaseSpec> cases) const {
    if (axes_.blocks.empty())
      multiply(cases, usual_blocks(axes_.workload.block_dimensions),
               [](Setup& setup, const Dim3& block) { setup.block = block; });
    for (const Parameter& parameter : axes_.workload.parameters) {
      if (parameter.variant != cases[0].setup.variant ||
          contains(axes_.given_parameters, parameter.name))
        continue;
      multiply(cases, usual_values(parameter),
               [&](Setup& setup, std::int64_t value) { setup.numbers[parameter.name] = value; });
    }
    for (CaseSpec& spec : cases) spec = named(std::move(spec), axes_.workload);
    std::vector<CaseSpec> distinct;
    for (const auto& same : group_by<CaseSpec>(std::move(cases), &CaseSpec::id))
      distinct.push_back(same[0]);
    return distinct;
  }

  [[nodiscard]] Strings arguments_for(const CaseSpec& spec) const {
    const Setup& setup = spec.setup;
    Strings words{spec.pair ? spec.pair->path : spec.workload,
                  spec.contender_place > 0 ? "--contender" : "--api",
                  spec.contender,
                  "--variant",
                  setup.variant,
                  "--precision",
                  name_of(setup.precision),
                  "--block",
                  format_dim(setup.block)};
    for (const auto& [name, value] : setup.numbers) {
      words.emplace_back(name == "size" ? "--size" : "--set");
      words.push_back((name == "size" ? "" : name + '=') + std::to_string(value));
    }
    for (const auto& [name, word] : setup.words)
      words.insert(words.end(), {"--set", fmt::format("{}={}", name, word)});
    // A contender's own settings are left out of the command, since the pair file supplies them.
    CompileSettings typed = spec.compile_settings;
    const Settings own = find_contender(axes_.workload, spec.contender).settings;
    if (own.contains("arch")) typed.arch.clear();
    if (own.contains("compiler")) typed.compiler.clear();
    std::ranges::move(compile_arguments(typed, spec.language), std::back_inserter(words));
    if (spec.timer != Timer::automatic) words.insert(words.end(), {"--timer", name_of(spec.timer)});
    if (spec.cold) words.emplace_back("--cold");
    if (const auto device = request_.settings.find(device_option(spec.api));
        device != request_.settings.end())
      words.insert(words.end(), {"--" + device->first, device->second.values.at(0)});
    return words;
  }

  Request request_;
  const Catalogue& catalogue_;
  Axes axes_;
  std::vector<Tuning> tunings_;
};

}  // namespace

Job tune_job(Request request, const Catalogue& catalogue) {
  require_one_compile_setting(request.settings, "tune");
  refuse_baselines(read_axes(request, catalogue), "tune");
  if (std::ranges::count(find_workload(catalogue, request.workload).info().variants, "tuned",
                         &Variant::name) > 0)
    request.settings.try_emplace("variant", Setting{{"tuned"}, "--variant"});
  const auto tuner = std::make_shared<Tuner>(request, catalogue);
  request.settings.erase("budget");
  return {.requests = {request}, .method = tuner};
}

}  // namespace twinkern
