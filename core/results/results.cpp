#include "core/results/results.hpp"

#include <fmt/core.h>

#include <set>

#include "core/results/result_fields.hpp"
#include "core/util/json.hpp"

namespace twinkern {
namespace {

bool is_time(double seconds) { return std::isfinite(seconds) && seconds > 0; }

/// Gives the cases' ids. Throws InputError where one stands twice, or its times are damaged.
std::set<std::string> consistent_ids(const std::vector<CaseResult>& cases) {
  std::set<std::string> ids;
  for (const CaseResult& result : cases) {
    if (!ids.insert(result.id).second) throw InputError("the case " + result.id + " stands twice");
    const bool timed = result.time && result.device && is_time(result.time->median_s) &&
                       !result.time->samples_s.empty() &&
                       std::ranges::all_of(result.time->samples_s, is_time) &&
                       std::ranges::all_of(result.time->placements_s, is_time);
    if (result.status == Status::ok ? !timed : result.time.has_value()) {
      throw InputError("the times of the case " + result.id + " do not fit its status");
    }
  }
  return ids;
}

/// Throws InputError where the results break a rule that the rest of the program relies on.
void require_consistent(const Results& results) {
  const std::set<std::string> ids = consistent_ids(results.cases);
  const auto require_cases = [&](const char* what, const Strings& named) {
    for (const std::string& id : named) {
      if (!ids.contains(id))
        throw InputError(fmt::format("{} names {}, which is no case", what, id));
    }
  };
  for (const Comparison& each : results.comparisons)
    require_cases("a comparison", {each.a, each.b});
  for (const Tuning& each : results.tunings) require_cases("a tuning", {each.start, each.best});
  for (const Explanation& each : results.explanations) require_cases("an explanation", each.ids());
  if (!results.against) return;
  consistent_ids(results.against->cases);
  for (const KernelChange& each : results.against->changes) require_cases("a change", {each.id});
}

/// Between CUDA and OpenCL, an explanation's fields are named after the two.
const std::map<std::string, std::string> api_field_names{{"a", "cuda"},
                                                         {"b", "opencl"},
                                                         {"a_under_b", "cuda_under_opencl"},
                                                         {"b_under_a", "opencl_under_cuda"},
                                                         {"b_s", "opencl_s"},
                                                         {"b_name", "opencl_name"}};

/// Renames the fields within `json` to their names in `api_field_names`, or back again where
/// `of_apis` is false.
Json with_field_names(const Json& json, bool of_apis) {
  if (!json.is_structured()) return json;
  Json renamed(json.type());
  for (const auto& item : json.items()) {
    std::string key = item.key();
    for (const auto& [plain, of_api] : api_field_names) {
      if (key == (of_apis ? plain : of_api)) key = of_apis ? of_api : plain;
    }
    (json.is_array() ? renamed.emplace_back() : renamed[key]) =
        with_field_names(item.value(), of_apis);
  }
  return renamed;
}

}  // namespace

const CaseResult& find_case(const Results& results, const std::string& id) {
  const auto found = std::ranges::find(results.cases, id, &CaseResult::id);
  if (found == results.cases.end()) throw InputError("there is no case " + id);
  return *found;
}

std::string results_to_json(const Results& results) {
  Json json = encode(results);
  for (std::size_t i = 0; i < results.explanations.size(); ++i) {
    const Explanation& explanation = results.explanations[i];
    if (find_case(results, explanation.a).contender == api_field_names.at("a") &&
        find_case(results, explanation.b).contender == api_field_names.at("b"))
      json["explanations"][i] = with_field_names(json["explanations"][i], true);
  }
  return dump_json(json, 1) + '\n';
}

Results results_from_json(const std::string& text, const std::string& origin) {
  int schema = 0;
  try {
    Json json = Json::parse(text);
    FieldReader{json}("schema", schema);
    if (schema == result_schema) {
      if (json.contains("explanations"))
        json["explanations"] = with_field_names(json["explanations"], false);
      auto results = decode<Results>(json);
      for (CaseResult& result : results.cases) {
        // A file that names no contenders has one for each API.
        if (result.contender.empty()) result.contender = result.api;
      }
      require_consistent(results);
      return results;
    }
  } catch (const std::exception& error) {
    throw InputError(fmt::format("{} is damaged, or no result file: {}", origin, error.what()));
  }
  throw InputError(fmt::format("{} has schema {}, and this twinkern reads schema {}", origin,
                               schema, result_schema));
}

}  // namespace twinkern
