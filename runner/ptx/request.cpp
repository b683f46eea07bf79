#include "runner/ptx/request.hpp"

#include "backends/registry.hpp"
#include "core/workload/option_values.hpp"

namespace twinkern {

std::vector<OptionInfo> ptx_input_options() {
  std::vector<OptionInfo> options{
      {"arch", "LIST", "sm_90, compute_75 or compute_75:sm_90 (default: the card's, or the PTX's)"},
      {"compiler", "LIST", "nvrtc, nvcc or clang (default: the first found)"},
      {"include", "DIR", "search it for included files; may be repeated", 'I'},
      {"define", "NAME[=VALUE]", "a macro; may be repeated", 'D'},
      {"line-info", "", "compile with source lines"},
      {"module", "TEXT", "of a binary or folder, the modules with this in their names"}};
  Strings of_run = input_options();
  of_run.insert(of_run.end(), {"api", "contender", "variant", "precision", "set", "toolkit"});
  for (const Language language : languages) of_run.push_back(options_option(language));
  for (const std::string& api : api_names()) of_run.push_back(device_option(api));
  for (const OptionInfo& option : run_options()) {
    if (contains(of_run, option.name)) options.push_back(option);
  }
  options.push_back({"size", "LIST", "of a workload (default: its smallest usual size)"});
  options.push_back(
      {"block", "SHAPE", "threads of a block, for a workload and for occupancy: 16x16"});
  return options;
}

Strings PtxRequest::values(const std::string& option) const {
  if (!has(option)) return {};
  const Setting& setting = settings.at(option);
  if (contains(setting.values, "")) throw InputError(setting.origin + ": is empty");
  return setting.values;
}

std::string PtxRequest::value(const std::string& option) const {
  const Strings all = values(option);
  if (all.size() > 1) throw InputError(settings.at(option).origin + ": is given twice");
  return all.empty() ? "" : all[0];
}

Strings PtxRequest::words(const std::string& option) const {
  const std::string text = value(option);
  return with_origin("--" + option, [&] { return split_words(text); });
}

ptx::Selection PtxRequest::selection() const {
  ptx::Selection selection;
  for (const std::string& list : values("kernel")) {
    selection.patterns.emplace_back();
    int depth = 0;  // The commas in a name such as sum<float, 256> do not separate patterns.
    for (const char c : list) {
      if (c == '<' || c == '(') ++depth;
      if (c == '>' || c == ')') --depth;
      if (c == ',' && depth == 0) {
        selection.patterns.emplace_back();
      } else {
        selection.patterns.back() += c;
      }
    }
  }
  return selection;
}

std::string PtxRequest::only_item(const std::string& option) const {
  if (!has(option)) return "";
  const Strings items = with_origin("--" + option, [&] { return list_items(values(option)); });
  return items.size() == 1 ? items[0] : "";
}

void PtxRequest::refuse(const Strings& options, const std::string& reason) const {
  for (const std::string& option : options) {
    if (has(option)) throw InputError(settings.at(option).origin + ": " + reason);
  }
}

}  // namespace twinkern
