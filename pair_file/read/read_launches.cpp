#include <fmt/core.h>

#include <numeric>

#include "pair_file/read/launch_tables.hpp"

namespace twinkern::pair {
namespace {

Expressions read_shape(const TomlTable& table, const std::string& key) {
  Expressions sides = read_expressions(table, key);
  if (sides.size() > 3)
    throw InputError(
        fmt::format("{}: has {} dimensions, and the most is 3", table.origin(key), sides.size()));
  return sides;
}

void read_extent(LaunchLine& launch, const LaunchTables& tables) {
  const TomlTable* table = tables.with({"threads", "grid"});
  if (table == nullptr)
    throw InputError(launch.kernel.origin + ": its launch needs threads or grid");
  if (table->has("threads") && table->has("grid"))
    throw InputError(table->origin("grid") + ": stands in place of threads; give one of them");
  launch.counts_blocks = table->has("grid");
  launch.extent = read_shape(*table, launch.counts_blocks ? "grid" : "threads");
}

void read_block(LaunchLine& launch, const LaunchTables& tables, Language language) {
  const TomlTable* table = tables.with({"block"});
  launch.block_origin = table == nullptr ? launch.kernel.origin : table->origin("block");
  if (table == nullptr) {
    const std::vector<Strings> usual{{"256"}, {"16", "16"}, {"8", "8", "4"}};
    for (const std::string& side : usual.at(launch.extent.size() - 1))
      launch.block.push_back({side, launch.kernel.origin});
    return;
  }
  launch.block = read_shape(*table, "block");
  if (launch.block[0].text != "auto") return;
  if (language == Language::cuda)
    throw InputError(table->origin("block") +
                     ": only OpenCL's runtime chooses a block; give CUDA's in its own table");
  if (launch.counts_blocks)
    throw InputError(table->origin("block") +
                     ": \"auto\" needs threads, since a grid counts blocks");
  launch.block.clear();
  launch.free_block = true;
}

void read_arguments(LaunchLine& launch, const LaunchTables& tables, const std::vector<Arg>& args) {
  // At the top of the file, `args` is the list of [[args]] tables.
  const TomlTable* table = tables.with({"args"});
  launch.args_origin = launch.kernel.origin;
  if (table == nullptr || table->has_tables("args")) {
    launch.args.resize(args.size());
    std::iota(launch.args.begin(), launch.args.end(), 0);
    return;
  }
  launch.args_origin = table->origin("args");
  if (table->has_empty_list("args")) return;
  const Strings names = names_in(args);
  for (const std::string& name : table->values("args")) {
    if (!contains(names, name))
      throw InputError(launch.args_origin + ": " + unknown_name("argument", name, names));
    launch.args.push_back(std::ranges::find(names, name) - names.begin());
  }
}

}  // namespace

LaunchLine read_launch(const LaunchTables& tables, const TomlTable& named, Language language,
                       const std::vector<Arg>& args) {
  LaunchLine launch{{trim(named.text("kernel")), named.origin("kernel")}};
  const std::string& name = launch.kernel.text;
  if (name.empty() || name.find_first_of(";{}#\"\n\r\\") != std::string::npos ||
      (language == Language::opencl && !is_identifier(name)))
    throw InputError(fmt::format("{}: '{}' is no name of a kernel in {}", launch.kernel.origin,
                                 name, language_title(language)));
  read_extent(launch, tables);
  read_block(launch, tables, language);
  read_arguments(launch, tables, args);
  if (language == Language::cuda) launch.shared_bytes = tables.expression("shared_bytes");
  return launch;
}

}  // namespace twinkern::pair
