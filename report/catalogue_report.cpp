#include <fmt/format.h>
#include <fmt/ranges.h>

#include "core/util/json.hpp"
#include "report/document/csv.hpp"
#include "report/document/render.hpp"

namespace twinkern {
namespace {

using Studies = std::map<std::string, std::string>;

std::string code_kind(const Contender& contender) {
  return contender.is_ptx ? "PTX" : language_title(contender.language) + " source";
}

std::string describe_contender(const Contender& contender) {
  std::string text = fmt::format("{}, run by {}", code_kind(contender), api_title(contender.api));
  for (const auto& [name, setting] : contender.settings) {
    if (name != "api") text += fmt::format(", {} {}", name, join(setting.values, ","));
  }
  return text + (contender.place == 1 ? "; the reference" : "");
}

Json contender_to_json(const Contender& contender) {
  Json json{{"label", contender.label},
            {"language", contender.is_ptx ? "ptx" : name_of(contender.language)},
            {"api", contender.api}};
  for (const auto& [name, setting] : contender.settings) {
    if (name != "api") json[name] = join(setting.values, ",");
  }
  return json;
}

Json workload_to_json(const WorkloadInfo& workload) {
  Json variants = Json::array();
  for (const Variant& variant : workload.variants) {
    variants.push_back({{"name", variant.name},
                        {"summary", variant.summary},
                        {"block", format_dim(variant.block)},
                        {"default", variant.by_default}});
  }
  Json parameters = Json::array();
  for (const Parameter& parameter : workload.parameters) {
    parameters.push_back(
        {{"name", parameter.name},
         {"summary", parameter.summary},
         {"min", parameter.min},
         {"max", parameter.max},
         {"gpu_defaults", parameter.gpu_defaults},
         {"cpu_defaults", parameter.cpu_defaults},
         {"variant", parameter.variant.empty() ? Json() : Json(parameter.variant)}});
    if (!parameter.words.empty()) parameters.back()["words"] = parameter.words;
    if (!parameter.choices.empty()) parameters.back()["choices"] = parameter.choices;
  }
  Json json{{"name", workload.name},
            {"summary", workload.summary},
            {"iteration", workload.iteration},
            {"precision", name_of(workload.precision)},
            {"variants", variants},
            {"parameters", parameters}};
  for (const Contender& contender : workload.contenders)
    json["contenders"].push_back(contender_to_json(contender));
  return json;
}

std::string catalogue_to_json(const std::vector<WorkloadInfo>& workloads, const Studies& studies) {
  Json json{{"workloads", Json::array()}, {"studies", Json::array()}};
  for (const WorkloadInfo& workload : workloads)
    json["workloads"].push_back(workload_to_json(workload));
  for (const auto& [name, title] : studies)
    json["studies"].push_back({{"name", name}, {"title", title}});
  return dump_json(json, 1) + '\n';
}

std::string catalogue_to_csv(const std::vector<WorkloadInfo>& workloads, const Studies& studies) {
  std::string out = "kind,workload,name,summary\n";
  for (const WorkloadInfo& workload : workloads) {
    out += csv_line({"workload", workload.name, workload.name, workload.summary});
    for (const Variant& one : workload.variants)
      out += csv_line({"variant", workload.name, one.name, one.summary});
    for (const Contender& one : workload.contenders)
      out += csv_line({"contender", workload.name, one.label, describe_contender(one)});
    for (const Parameter& one : workload.parameters)
      out += csv_line({"parameter", workload.name, one.name, one.summary});
  }
  for (const auto& [name, title] : studies) out += csv_line({"study", "", name, title});
  return out;
}

std::string describe_parameter(const Parameter& parameter, const WorkloadInfo& workload) {
  if (!parameter.words.empty()) {
    return fmt::format(
        "{}{}: {} (default: {}{})", parameter.name == "matrix" ? "--" : "--set ", parameter.name,
        parameter.summary + (parameter.choices.empty() ? "" : "; " + join(parameter.choices, ", ")),
        join(parameter.words, ","),
        parameter.cpu_words.empty() ? "" : " on a GPU, else " + join(parameter.cpu_words, ","));
  }
  std::string defaults = fmt::format("{}", fmt::join(parameter.gpu_defaults, ","));
  if (parameter.cpu_defaults != parameter.gpu_defaults) {
    defaults += fmt::format(" on a GPU, else {}", fmt::join(parameter.cpu_defaults, ","));
  }
  const std::string range =
      workload.pair
          ? ""
          : fmt::format(", {}from {} to {}", parameter.is_power_of_two ? "a power of two " : "",
                        parameter.min, parameter.max);
  return fmt::format(
      "{}{}: {}{}{}", parameter.name == workload.size ? "--size" : "--set " + parameter.name,
      parameter.variant.empty() ? "" : ", for " + parameter.variant, parameter.summary, range,
      defaults.empty() ? "" : " (default: " + defaults + ')');
}

void add_workload(Document& document, const WorkloadInfo& workload) {
  Table variants{{{"variant", Align::left},
                  {"by default", Align::left},
                  {"block", Align::left},
                  {"what it is", Align::left}}};
  for (const Variant& variant : workload.variants) {
    variants.rows.push_back({{variant.name},
                             {!variant.library.empty() && !variant.by_name_only ? "--baselines"
                              : variant.by_default                              ? "yes"
                                                                                : "no"},
                             {format_dim(variant.block)},
                             {variant.summary}});
  }
  Strings parameters;
  for (const Parameter& parameter : workload.parameters)
    parameters.push_back(describe_parameter(parameter, workload));
  parameters.push_back(
      fmt::format("--precision: f32 or f64 (default: {})", name_of(workload.precision)));
  document.emplace_back(Heading{workload.name + ": " + workload.summary});
  document.emplace_back(variants);
  Table contenders{{{"contender", Align::left}, {"what it is", Align::left}}};
  for (const Contender& contender : workload.contenders)
    contenders.rows.push_back({{contender.label}, {describe_contender(contender)}});
  if (!contenders.rows.empty()) document.emplace_back(contenders);
  document.emplace_back(Bullets{parameters});
}

}  // namespace

std::string report_catalogue(const std::vector<WorkloadInfo>& workloads, const Studies& studies,
                             const Style& style) {
  if (style.format == Format::json) return catalogue_to_json(workloads, studies);
  if (style.format == Format::csv) return catalogue_to_csv(workloads, studies);
  Document document;
  for (const WorkloadInfo& workload : workloads) add_workload(document, workload);
  Strings lines;
  for (const auto& [name, title] : studies) lines.push_back(fmt::format("{}: {}", name, title));
  add_list(document, "Studies", lines);
  return render(document, style);
}

}  // namespace twinkern
