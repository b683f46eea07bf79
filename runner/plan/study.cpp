#include "runner/plan/study.hpp"

#include <algorithm>

#include "core/system/files.hpp"
#include "core/util/embedded.hpp"
#include "core/util/toml_table.hpp"
#include "pair_file/workload.hpp"
#include "runner/plan/study_publication.hpp"

namespace twinkern {
namespace {

std::string with_dashes(std::string key) {
  std::ranges::replace(key, '_', '-');
  return key;
}

/// `set = { rows = [1, 2] }` stands for `--set rows=1,2`.
Strings assignments(const TomlTable& table) {
  Strings values;
  for (const std::string& name : table.keys()) {
    values.push_back(name + '=' + join(table.values(name), ","));
  }
  return values;
}

Settings read_settings(const TomlTable& table, const Strings& other_keys) {
  Strings known = other_keys;
  for (const OptionInfo& option : run_options()) known.push_back(option.name);
  for (const std::string& key : table.keys()) {
    if (contains(known, with_dashes(key))) add_unique(known, key);
  }
  table.allow_only(known);
  Settings settings;
  for (const std::string& key : table.keys()) {
    if (contains(other_keys, key)) continue;
    const Setting setting{
        key == "set" && table.has_table(key) ? assignments(table.table(key)) : table.values(key),
        table.origin(key)};
    if (!settings.emplace(with_dashes(key), setting).second) {
      throw InputError(table.origin(key) + ": is given twice");
    }
  }
  return settings;
}

Request read_run(const TomlTable& table, const Path& folder, bool quick) {
  Settings settings = read_settings(table, {"workload", "target", "quick"});
  if (table.has("target") && table.has("workload")) {
    throw InputError(table.origin("target") + ": is another name for workload; give one of them");
  }
  const std::string key = table.has("target") ? "target" : "workload";
  Request request{table.text(key), table.origin(key), std::move(settings)};
  if (is_pair_path(request.workload)) request.workload = folder / request.workload;
  const Settings smaller =
      table.has("quick") ? read_settings(table.table("quick"), {}) : Settings();
  if (quick) {
    override_settings(request, {{"budget", {{"0.05"}, "--quick"}}});
    override_settings(request, smaller);
  }
  for (auto& [name, setting] : request.settings) {
    for (std::string& input : setting.values) {
      std::error_code ignored;
      if (contains(input_options(), name) &&
          (input.find(':') == std::string::npos || exists(folder / input, ignored)))
        input = folder / input;
    }
    if (name != "ptx" && name != "toolkit" && name != "save-outputs") continue;
    for (std::string& path : setting.values) path = path.empty() ? "" : folder / path;
  }
  return request;
}

std::map<std::string, std::string> builtin_texts() {
  std::map<std::string, std::string> texts;
  for (const auto& [path, text] : embedded_files()) {
    if (path.starts_with("studies/")) texts.emplace(Path(path).stem(), text);
  }
  return texts;
}

}  // namespace

Study parse_study(const std::string& text, const std::string& file, bool quick) {
  const toml::table root = parse_toml(text, file);
  const TomlTable table(root, file);
  table.allow_only({"title", "run", "published"});
  Study study;
  study.info.title = table.has("title") ? table.text("title") : Path(file).stem().string();
  if (table.has("published")) study.info.published = read_publication(table.table("published"));
  for (const TomlTable& run : table.tables("run"))
    study.requests.push_back(read_run(run, Path(file).parent_path(), quick));
  if (study.requests.empty()) throw InputError(file + ":1: a study needs a [[run]] table");
  return study;
}

Study load_study(const std::string& name, bool quick) {
  Strings names;
  for (const auto& [known, text] : builtin_texts()) {
    if (known == name) return parse_study(text, name + ".toml", quick);
    names.push_back(known);
  }
  std::error_code ignored;
  const Path path = name;
  if (!path.has_extension() && !path.has_parent_path() && !exists(path, ignored)) {
    throw InputError(unknown_name("study", name, names));
  }
  return parse_study(read_file(path), name, quick);
}

void override_study(Study& study, const Settings& axes, const Catalogue& catalogue) {
  const auto takes = [&](const Request& request, const std::string& option) {
    const WorkloadInfo info = with_origin(
        request.origin, [&] { return find_workload(catalogue, request.workload).info(); });
    return std::ranges::count(info.parameters, option == "size" ? info.size : option,
                              &Parameter::name) > 0;
  };
  Strings particular = input_options();
  particular.emplace_back("size");
  for (Request& request : study.requests) {
    Settings own = axes;
    for (const std::string& option : particular) {
      if (own.contains(option) && !takes(request, option) &&
          std::ranges::any_of(study.requests,
                              [&](const Request& other) { return takes(other, option); }))
        own.erase(option);
    }
    override_settings(request, own);
  }
}

Catalogue with_pairs(const Catalogue& catalogue, const Study& study) {
  Strings targets;
  for (const Request& request : study.requests) {
    add_unique(targets, request.workload);
    if (is_pair_path(request.workload))
      with_origin(request.origin, [&] { read_file(request.workload); });
  }
  return with_pairs(catalogue, targets);
}

std::map<std::string, std::string> builtin_studies() {
  std::map<std::string, std::string> titles;
  for (const auto& [name, text] : builtin_texts()) {
    titles[name] = parse_study(text, name, false).info.title;
  }
  return titles;
}

}  // namespace twinkern
