#include "runner/plan/axes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>

#include "core/workload/option_values.hpp"
#include "runner/plan/compile_settings.hpp"
#include "runner/plan/contenders.hpp"

namespace twinkern {
namespace {

/// Returns `fallback` where the option was not given.
template <class T, class Parse>
std::vector<T> read_list(const Request& request, const char* name, std::vector<T> fallback,
                         const Parse& parse) {
  const auto found = request.settings.find(name);
  if (found == request.settings.end()) return fallback;
  return with_origin(found->second.origin, [&] {
    std::vector<T> values;
    for (const std::string& item : list_items(found->second.values)) values.push_back(parse(item));
    return values;
  });
}

template <class T, class Parse>
T read_one(const Request& request, const char* name, T fallback, const Parse& parse) {
  const std::vector<T> values = read_list<T>(request, name, {fallback}, parse);
  if (values.size() > 1) throw InputError(request.settings.at(name).origin + ": takes one value");
  return values[0];
}

template <class Named>
const Named& find_named(const std::vector<Named>& all, const char* what, const std::string& name) {
  Strings names;
  for (const Named& one : all) {
    if (one.name == name) return one;
    names.push_back(one.name);
  }
  throw InputError(unknown_name(what, name, names));
}

void require_power_of_two(const std::string& name, std::uint64_t value) {
  if (std::has_single_bit(value)) return;
  throw InputError(fmt::format("{} must be a power of two; the nearest to {} are {} and {}", name,
                               value, std::bit_floor(value), std::bit_ceil(value)));
}

void read_parameter(Axes& axes, const std::string& name, const Strings& lists) {
  const Parameter& parameter = find_named(axes.workload.parameters, "parameter", name);
  if (contains(axes.given_parameters, name))
    throw InputError("the parameter " + name + " is given twice");
  if (!parameter.variant.empty() &&
      std::ranges::count(axes.variants, parameter.variant, &Variant::name) == 0) {
    throw InputError(fmt::format("{} belongs to the variant {}, which is not among those run", name,
                                 parameter.variant));
  }
  if (parameter.words.empty()) {
    axes.numbers[name] = parse_integers(lists, parameter.min, parameter.max);
    for (const std::int64_t value : axes.numbers[name]) {
      if (parameter.is_power_of_two) require_power_of_two(name, value);
    }
  } else if (parameter.inputs) {
    axes.words[name] = parameter.inputs->list(lists);
  } else {
    for (const std::string& word : axes.words[name] = list_items(lists)) {
      if (!parameter.choices.empty() && !contains(parameter.choices, word))
        throw InputError(unknown_name(name, word, parameter.choices));
      require_word(word);
    }
  }
  axes.given_parameters.push_back(name);
}

void read_numbers(Axes& axes, const Request& request, bool on_gpu) {
  if (const auto size = request.settings.find("size"); size != request.settings.end()) {
    with_origin(size->second.origin,
                [&] { read_parameter(axes, axes.workload.size, size->second.values); });
  }
  for (const std::string& name : input_options()) {
    if (const auto given = request.settings.find(name); given != request.settings.end())
      with_origin(given->second.origin, [&] { read_parameter(axes, name, given->second.values); });
  }
  if (const auto set = request.settings.find("set"); set != request.settings.end()) {
    with_origin(set->second.origin, [&] {
      for (const std::string& value : set->second.values) {
        const Strings sides = split(value, '=');
        if (sides.size() != 2) throw InputError("'" + value + "' is not of the form NAME=LIST");
        read_parameter(axes, trim(sides[0]), {sides[1]});
      }
    });
  }
  for (const Parameter& parameter : axes.workload.parameters) {
    if (parameter.words.empty()) {
      axes.numbers.try_emplace(parameter.name,
                               on_gpu ? parameter.gpu_defaults : parameter.cpu_defaults);
    } else {
      axes.words.try_emplace(parameter.name, on_gpu || parameter.cpu_words.empty()
                                                 ? parameter.words
                                                 : parameter.cpu_words);
    }
  }
  // A distributed case cannot fuse steps, so the single-rank case that it is compared with does not
  // either.
  const Parameter* fuse = fusing_parameter(axes.workload);
  if (axes.workload.can_be_distributed && fuse != nullptr && axes.numbers.at(fuse->name).empty() &&
      std::ranges::max(axes.numbers.at("ranks")) > 1)
    axes.numbers[fuse->name] = {1};
}

}  // namespace

double Axes::case_count() const {
  double total = 0;
  for (const Variant& variant : variants) {
    double count = 1;
    for (const Parameter& parameter : workload.parameters) {
      if (parameter.variant.empty() || parameter.variant == variant.name) {
        count *= static_cast<double>(
            parameter.words.empty() ? std::max<std::size_t>(numbers.at(parameter.name).size(), 1)
                                    : words.at(parameter.name).size());
      }
    }
    total += count;
  }
  std::size_t builds = 0;
  for (const auto& [label, settings] : all_compile_settings) builds += settings.size();
  return total * static_cast<double>(builds * precisions.size() * timers.size() *
                                     std::max<std::size_t>(blocks.size(), 1));
}

Axes read_axes(const Request& request, const Catalogue& catalogue, const Hardware& hardware) {
  Axes axes;
  axes.hardware = hardware;
  axes.workload = with_origin(request.origin,
                              [&] { return find_workload(catalogue, request.workload).info(); });
  const WorkloadInfo& info = axes.workload;
  axes.contenders = chosen_contenders(info, request.settings);
  std::vector<Variant> usual = info.variants;
  std::erase_if(usual, [](const Variant& variant) { return !variant.by_default; });
  axes.variants = read_list(request, "variant", usual, [&](const std::string& name) {
    return find_named(info.variants, "variant", name);
  });
  if (read_one(request, "baselines", false, parse_flag)) {
    for (const Variant& variant : info.variants) {
      if (!variant.library.empty() && !variant.by_name_only &&
          std::ranges::count(axes.variants, variant.name, &Variant::name) == 0)
        axes.variants.push_back(variant);
    }
  }
  axes.precisions = read_list<Precision>(
      request, "precision", {info.precision},
      [](const std::string& name) { return parse_enum<Precision>("precision", name); });
  axes.blocks = read_list<Dim3>(request, "block", {}, [&](const std::string& text) {
    if (info.pair && text == own_blocks_name) return info.variants.at(0).block;
    return parse_block(text, info.block_dimensions);
  });
  axes.timers = read_list<Timer>(request, "timer", {Timer::automatic}, [](const std::string& name) {
    return parse_enum<Timer>("timer", name);
  });
  read_numbers(axes, request, hardware.is_gpu);
  // An option must be valid even where its language is left out.
  for (const Language language : languages) read_compile_settings(request.settings, language);
  for (const Contender& contender : axes.contenders)
    axes.all_compile_settings[contender.label] = read_compile_settings(request.settings, contender);
  axes.count_executed = read_one(request, "executed", false, parse_flag);
  axes.cold = read_one(request, "cold", false, parse_flag);
  axes.budget_s = read_one(request, "budget", hardware.is_gpu ? 1.0 : 0.25, parse_seconds);
  axes.has_default_budget = !request.settings.contains("budget");
  axes.timeout_s = read_one(request, "timeout", std::max(120.0, 4 * axes.budget_s), parse_seconds);
  axes.seed = read_one<std::uint64_t>(request, "seed", 1, parse_seed);
  if (const auto save = request.settings.find("save-outputs"); save != request.settings.end()) {
    const Setting& setting = save->second;
    if (!info.pair) throw InputError(setting.origin + ": is for a pair file");
    if (setting.values.size() != 1 || setting.values[0].empty())
      throw InputError(setting.origin + ": takes one folder");
    axes.outputs_folder = setting.values[0];
  }
  return axes;
}

Request with_one_size(Request request, const Catalogue& catalogue) {
  const Axes axes = read_axes(request, catalogue);
  const std::string& size = axes.workload.size;
  if (axes.numbers.contains(size) && !axes.numbers.at(size).empty() &&
      !contains(axes.given_parameters, size))
    request.settings["size"] = {{std::to_string(std::ranges::min(axes.numbers.at(size)))},
                                "--size"};
  for (const Parameter& parameter : axes.workload.parameters) {
    const std::string& name = parameter.name;
    if (parameter.inputs && !contains(axes.given_parameters, name))
      request.settings[name] = {{axes.words.at(name).at(0)}, "--" + name};
  }
  return request;
}

void refuse_baselines(const Axes& axes, const std::string& command) {
  for (const Variant& variant : axes.variants) {
    if (!variant.library.empty())
      throw InputError(fmt::format("--variant: {} is a baseline, which {} does not take",
                                   variant.name, command));
  }
}

}  // namespace twinkern
