#include "benchmarks/mutation/corpus.hpp"

#include <toml++/toml.h>

#include <algorithm>
#include <regex>

#include "core/util/errors.hpp"

namespace twinkern::mutation {
namespace {

using View = toml::node_view<const toml::node>;

void add_macros(View table, const std::string& precision, bool are_params, Macros& macros) {
  if (!table.is_table()) return;
  for (const auto& [key, node] : *table.as_table()) {
    const View value = node.is_table() ? View(node)[precision] : View(node);
    if (!value) continue;
    macros[are_params ? "TK_" + upper(key.str()) : std::string(key.str())] =
        value.is_integer() ? std::to_string(value.value_or(0L)) : value.value_or(std::string());
  }
}

std::vector<Macros> settings_of(View root, const std::string& api) {
  std::vector<Macros> settings;
  for (const char* precision : {"f32", "f64"}) {
    Macros macros;
    add_macros(root["params"], precision, true, macros);
    add_macros(root["defines"], precision, false, macros);
    add_macros(root[api]["defines"], precision, false, macros);
    if (api == "cuda") macros["__CUDA_ARCH__"] = "900";
    settings.push_back(macros);
  }
  return settings;
}

Strings kernels_of(View root, const std::string& api) {
  std::vector<View> tables{root};
  if (const toml::array* launches = root["launch"].as_array()) {
    for (const toml::node& launch : *launches) tables.emplace_back(launch);
  }
  Strings kernels;
  for (const View table : tables) {
    const std::string name = table[api]["kernel"].value_or(table["kernel"].value_or(std::string()));
    if (!name.empty()) add_unique(kernels, split(name, '<')[0]);
  }
  return kernels;
}

Side side_of(View root, const std::string& api, const Path& path) {
  const auto key = (root[api].is_table() ? root[api]["source"] : root[api]).value<std::string>();
  if (!key) throw InputError(path.string() + " must name one source for " + api);
  const Path source = (path.parent_path() / *key).lexically_normal();
  return {api, *key, source, read_file(source), kernels_of(root, api), settings_of(root, api)};
}

Pair pair_of(const Path& path) {
  Pair pair{path.stem(), path, read_file(path)};
  const toml::table table = toml::parse(pair.text, path.string());
  const View root(table);
  pair.sides = {side_of(root, "cuda", path), side_of(root, "opencl", path)};
  if (!root["args"].is_array()) throw InputError(path.string() + " has no args");
  for (const toml::node& node : *root["args"].as_array()) {
    const View arg(node);
    if (arg["tolerance"] || root["tolerance"])
      throw InputError(path.string() + " sets a tolerance");
    if (arg["type"].value_or(std::string()).starts_with("real")) pair.follows_precision = true;
    const std::string name = arg["name"].value_or(std::string());
    if (arg["output"].value_or(false)) pair.outputs.push_back(name);
    if (arg["compare"] == "sum") pair.summed.push_back(name);
  }
  return pair;
}

}  // namespace

std::vector<Pair> read_corpus(const Path& folder, const std::string& filter) {
  const std::regex wanted(filter);
  std::vector<Pair> pairs;
  for (const Path& path : std::filesystem::directory_iterator(folder)) {
    if (path.extension() == ".toml" && std::regex_search(path.stem().string(), wanted))
      pairs.push_back(pair_of(path));
  }
  if (pairs.empty()) throw InputError("no pair file in " + folder.string() + " matches");
  std::ranges::sort(pairs, {}, &Pair::name);
  return pairs;
}

}  // namespace twinkern::mutation
