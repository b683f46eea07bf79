#include <regex>

#include "core/workload/option_values.hpp"
#include "pair_file/read/derived_parameters.hpp"
#include "pair_file/read/reading.hpp"

namespace twinkern::pair {
namespace {

Parameter read_parameter(const TomlTable& table, const std::string& name) {
  Parameter parameter{name, "a parameter of the pair", INT64_MIN, INT64_MAX, {}, {}};
  const Strings values = table.literals(name);
  const auto is_whole = [](const std::string& value) {
    static const std::regex whole(R"(-?\d+([KMG]i?)?([:,].*)?)");
    return std::regex_match(trim(value), whole);
  };
  with_origin(table.origin(name), [&] {
    if (std::ranges::all_of(values, is_whole)) {
      parameter.cpu_defaults = parameter.gpu_defaults =
          parse_integers(values, INT64_MIN, INT64_MAX);
    } else {
      for (const std::string& word : parameter.words = list_items(values)) require_word(word);
    }
  });
  return parameter;
}

void require_free_name(const std::string& name, const Strings& macros) {
  if (contains(macros, lower(name)))
    throw InputError("another parameter has this name, if in other capitals");
  if (!is_identifier(name)) throw InputError("a parameter's name may have letters, digits and _");
  if (is_reserved_label(name) || name == "real")
    throw InputError("twinkern has its own use for this name; choose another");
}

DerivedParameter read_derived(const TomlTable& table, const std::string& name) {
  const TomlTable inner = table.table(name);
  inner.allow_only({"formula"});
  if (inner.has_list("formula")) throw InputError(table.origin(name) + ": takes one formula");
  return {name, {inner.literals("formula").at(0), table.origin(name)}};
}

}  // namespace

void read_parameters(const TomlTable& root, PairFile& file) {
  WorkloadInfo& info = file.info;
  Strings macros;
  Strings sizes;
  for (const std::string section : {"params", "tune"}) {
    if (!root.has(section)) continue;
    const TomlTable table = root.table(section);
    for (const std::string& name : table.keys_as_written()) {
      with_origin(table.origin(name), [&] { require_free_name(name, macros); });
      macros.push_back(lower(name));
      if (section == "params" && table.has_table(name)) {
        file.derived.push_back(read_derived(table, name));
        continue;
      }
      Parameter& parameter = info.parameters.emplace_back(read_parameter(table, name));
      if (section == "params") {
        if (parameter.words.empty()) sizes.push_back(name);
        continue;
      }
      if (!parameter.words.empty())
        throw InputError(table.origin(name) + ": what is tuned takes whole numbers");
      parameter.variant = variant_name;
      parameter.candidates = parameter.gpu_defaults;
      parameter.cpu_defaults = parameter.gpu_defaults = {parameter.candidates[0]};
    }
  }
  for (const std::string name : {"N", "n", "size"}) {
    if (contains(sizes, name)) info.size = name;
  }
  if (sizes.size() == 1) info.size = sizes[0];
  file.derived = in_order_of_need(file.derived);
}

}  // namespace twinkern::pair
