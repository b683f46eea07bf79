#include "runner/plan/contenders.hpp"

#include <fmt/core.h>

#include "backends/registry.hpp"
#include "core/workload/option_values.hpp"

namespace twinkern {
namespace {

std::string api_of(const Contender& contender) {
  const auto setting = contender.settings.find("api");
  if (setting == contender.settings.end()) return backend_for(contender.language).name;
  return with_origin(setting->second.origin, [&] {
    const Backend& backend = find_backend(lower(setting->second.values.at(0)));
    if (contender.is_ptx ? backend.takes_ptx : backend.compiles(contender.language))
      return backend.name;
    throw InputError(
        fmt::format("{} does not take {}, which {} is", api_title(backend.name),
                    contender.is_ptx ? "PTX" : language_title(contender.language) + " source",
                    contender.label));
  });
}

/// Calls `take` once for each distinct item, and puts the option's origin before any InputError.
void for_each_item(const Setting& setting, const std::function<void(const std::string&)>& take) {
  with_origin(setting.origin, [&] {
    Strings items;
    for (const std::string& item : list_items(setting.values)) add_unique(items, item);
    std::ranges::for_each(items, take);
  });
}

std::vector<Contender> in_apis(const std::vector<Contender>& contenders, const Setting& setting) {
  std::vector<Contender> kept;
  for_each_item(setting, [&](const std::string& name) {
    const std::string& api = find_backend(name).name;
    std::ranges::copy_if(contenders, std::back_inserter(kept),
                         [&](const Contender& each) { return each.api == api; });
  });
  if (kept.empty()) throw InputError(setting.origin + ": leaves out every contender");
  return kept;
}

}  // namespace

std::vector<Contender> backend_contenders() {
  std::vector<Contender> contenders;
  for (const Backend& backend : backends())
    contenders.push_back({backend.name, backend.languages.at(0), backend.name});
  return contenders;
}

std::vector<Contender> contenders_of(const WorkloadInfo& workload) {
  if (workload.contenders.empty()) return backend_contenders();
  std::vector<Contender> contenders = workload.contenders;
  for (Contender& contender : contenders) contender.api = api_of(contender);
  return contenders;
}

Contender find_contender(const WorkloadInfo& workload, const std::string& label) {
  Strings labels;
  for (const Contender& contender : contenders_of(workload)) {
    if (contender.label == label) return contender;
    labels.push_back(contender.label);
  }
  throw InputError(unknown_name("contender", label, labels));
}

std::vector<Contender> chosen_contenders(const WorkloadInfo& workload, const Settings& settings) {
  std::vector<Contender> chosen = contenders_of(workload);
  if (settings.contains("contender")) {
    chosen.clear();
    for_each_item(settings.at("contender"), [&](const std::string& label) {
      chosen.push_back(find_contender(workload, label));
    });
  } else if (!settings.contains("api") && !workload.languages.empty()) {
    std::erase_if(chosen, [&](const Contender& each) {
      return std::ranges::count(workload.languages, each.language) == 0;
    });
  }
  if (settings.contains("api")) chosen = in_apis(chosen, settings.at("api"));
  std::ranges::stable_sort(chosen, {}, &Contender::place);
  return chosen;
}

}  // namespace twinkern
