#include <fmt/core.h>

#include <numeric>

#include "pair_file/read/reading.hpp"

namespace twinkern::pair {
namespace {

/// LaunchTables holds the tables that bear on one launch of one side, the most particular first.
class LaunchTables {
 public:
  explicit LaunchTables(Language language) : language_(language) {}

  /// Adds a table that other sides read too.
  void add_shared(const TomlTable& table) { tables_.push_back(table); }

  void add_own(const TomlTable& table) {
    if (language_ == Language::opencl && table.has("shared_bytes"))
      throw InputError(table.origin("shared_bytes") +
                       ": is for CUDA; OpenCL takes an argument with local = true");
    tables_.push_back(table);
  }

  /// Gives the first table that has any of the keys, or null.
  [[nodiscard]] const TomlTable* with(const Strings& keys) const {
    for (const TomlTable& table : tables_) {
      if (std::ranges::any_of(keys, [&](const std::string& key) { return table.has(key); }))
        return &table;
    }
    return nullptr;
  }

  [[nodiscard]] std::optional<Expression> expression(const std::string& key) const {
    const TomlTable* table = with({key});
    return table == nullptr ? std::nullopt : read_expression(*table, key);
  }

 private:
  Language language_;
  std::vector<TomlTable> tables_;
};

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
  launch.repeat = tables.expression("repeat");
  return launch;
}

std::vector<TomlTable> tables_at(const TomlTable& table, const Strings& keys) {
  std::vector<TomlTable> tables;
  for (const std::string& key : keys) {
    if (table.has(key)) tables.push_back(table.table(key));
  }
  return tables;
}

}  // namespace

std::vector<LaunchLine> read_launches(const TomlTable& root, const PairFile& file,
                                      const Side& side) {
  const std::optional<TomlTable> own = own_table(root, side);
  std::vector<LaunchLine> launches;
  std::size_t place = 0;
  const auto add = [&](LaunchTables tables) {
    if (own) tables.add_own(*own);
    tables.add_shared(root);
    const TomlTable* named = tables.with({"kernel"});
    if (named != nullptr)
      launches.emplace_back(read_launch(tables, *named, side.language(), file.args)).place = place;
    ++place;
    return named != nullptr;
  };
  if (!root.has("launch")) add(LaunchTables(side.language()));
  const Strings side_keys = keys_for(file.sides);
  Strings known = launch_keys;
  known.insert(known.end(), side_keys.begin(), side_keys.end());
  for (const TomlTable& table : root.tables("launch")) {
    table.allow_only(known);
    LaunchTables tables(side.language());
    const std::vector<TomlTable> particular = tables_at(table, keys_for(side));
    for (const TomlTable& each : particular) {
      each.allow_only(launch_keys);
      tables.add_own(each);
    }
    tables.add_shared(table);
    // A launch that only other sides' tables describe is theirs alone.
    if (!add(tables) && (!particular.empty() || tables_at(table, side_keys).empty()))
      throw InputError(table.origin() + ": the key 'kernel' is missing");
  }
  if (launches.empty())
    throw InputError(
        fmt::format("{}: the key 'kernel' is missing for {}", root.origin(), side.title()));
  return launches;
}

}  // namespace twinkern::pair
