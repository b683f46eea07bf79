#include <fmt/core.h>

#include "pair_file/read/launch_tables.hpp"

namespace twinkern::pair {
namespace {

/// Each of these keys says what a [[launch]] is.
const Strings step_keys{"kernel", "copy", "fill", "launch"};

std::vector<TomlTable> tables_at(const TomlTable& table, const Strings& keys) {
  std::vector<TomlTable> tables;
  for (const std::string& key : keys) {
    if (table.has(key)) tables.push_back(table.table(key));
  }
  return tables;
}

void require_one_kind_of_step(const TomlTable& table) {
  if (table.has("copy")) refuse_keys(table, {"kernel", "fill", "launch"}, "does not go with copy");
  if (table.has("fill")) refuse_keys(table, {"kernel", "launch"}, "does not go with fill");
}

class SequenceReader {
 public:
  SequenceReader(const TomlTable& root, const PairFile& file, Side& side)
      : root_(root), file_(file), side_(side), top_(side.language()) {
    if (const std::optional<TomlTable> own = own_table(root, side)) top_.add_own(*own);
    top_.add_shared(root);
  }

  std::vector<SequenceLine> run() {
    if (!root_.has("launch")) {
      std::optional<SequenceLine> line = read_kernel(LaunchTables(side_.language()), top_);
      return line ? std::vector{std::move(*line)} : std::vector<SequenceLine>();
    }
    for (const std::string key : {"counter", "swap", "until"}) {
      if (const TomlTable* table = top_.with({key}))
        throw InputError(table->origin(key) + ": belongs in the [[launch]] that repeats");
    }
    return read_lines(root_, top_);
  }

 private:
  std::vector<SequenceLine> read_lines(const TomlTable& group, const LaunchTables& outer) {
    std::vector<SequenceLine> lines;
    std::size_t place = 0;
    for (const TomlTable& table : group.tables("launch")) {
      if (std::optional<SequenceLine> line = read_line(table, outer))
        lines.emplace_back(std::move(*line)).place = place;
      ++place;
    }
    return lines;
  }

  [[nodiscard]] LaunchTables tables_of_line(const TomlTable& table) const {
    Strings known = launch_keys;
    known.insert(known.end(), {"copy", "fill", "launch"});
    LaunchTables tables(side_.language());
    for (const TomlTable& each : tables_at(table, keys_for(side_))) {
      each.allow_only(known);
      require_one_kind_of_step(each);
      tables.add_own(each);
    }
    for (const std::string& key : keys_for(file_.sides)) known.push_back(key);
    table.allow_only(known);
    require_one_kind_of_step(table);
    tables.add_shared(table);
    return tables;
  }

  /// Gives nothing for a step that only other sides' tables describe, which is theirs alone.
  std::optional<SequenceLine> read_line(const TomlTable& table, const LaunchTables& outer) {
    const LaunchTables own = tables_of_line(table);
    const TomlTable* named = own.with(step_keys);
    // A side may name the kernel for the steps of a group that all sides share.
    if (named != nullptr && named->has("kernel") && own.with({"launch"}) != nullptr)
      named = own.with({"launch"});
    if (named != nullptr && named->has("launch")) return read_group(*named, own, outer);
    if (named != nullptr && !named->has("kernel")) return read_transfer(*named, own);
    const std::vector<TomlTable> of_sides = tables_at(table, keys_for(file_.sides));
    const bool is_of_others = !of_sides.empty() && tables_at(table, keys_for(side_)).empty();
    const auto is_no_kernel = [](const TomlTable& each) {
      return each.has("copy") || each.has("fill") || each.has("launch");
    };
    if (named == nullptr && is_of_others && std::ranges::any_of(of_sides, is_no_kernel))
      return std::nullopt;
    std::optional<SequenceLine> line = read_kernel(own, outer);
    if (!line && !is_of_others) throw InputError(table.origin() + ": the key 'kernel' is missing");
    return line;
  }

  std::optional<SequenceLine> read_kernel(const LaunchTables& own, const LaunchTables& outer) {
    LaunchTables tables = own;
    tables.add_all(outer);
    const TomlTable* named = tables.with({"kernel"});
    if (named == nullptr) return std::nullopt;
    side_.launches.push_back(read_launch(tables, *named, side_.language(), file_.args));
    // A launch takes its group's shape and arguments, but not its group's loop.
    LaunchTables of_loop = own;
    of_loop.add_all(top_);
    return SequenceLine{.origin = named->origin("kernel"),
                        .launch = side_.launches.size() - 1,
                        .loop = read_loop(of_loop)};
  }

  std::optional<SequenceLine> read_group(const TomlTable& named, const LaunchTables& own,
                                         const LaunchTables& outer) {
    SequenceLine group{
        .kind = SequenceLine::Kind::group, .origin = named.origin(), .loop = read_loop(own)};
    LaunchTables tables = own;
    tables.add_all(outer);
    counters_.push_back(group.loop.counter);
    group.lines = read_lines(named, tables);
    counters_.pop_back();
    return group.lines.empty() ? std::nullopt : std::optional(std::move(group));
  }

  [[nodiscard]] SequenceLine read_transfer(const TomlTable& named, const LaunchTables& own) const {
    SequenceLine line{.loop = read_loop(own)};
    if (named.has("copy")) {
      line.kind = SequenceLine::Kind::copy;
      line.origin = named.origin("copy");
      const Strings names = named.values("copy");
      if (names.size() != 2) throw InputError(line.origin + R"(: takes ["from", "to"])");
      line.from = memory_named(names[0], line.origin);
      line.to = memory_named(names[1], line.origin);
      return line;
    }
    line.kind = SequenceLine::Kind::fill;
    line.origin = named.origin("fill");
    const TomlTable fill = named.table("fill");
    fill.allow_only({"buffer", "byte"});
    line.to = memory_named(fill.text("buffer"), line.origin);
    line.byte = read_expression(fill, "byte").value_or(Expression{"0", line.origin});
    return line;
  }

  /// A value that CUDA keeps in a variable is memory too.
  [[nodiscard]] std::string memory_named(const std::string& name, const std::string& origin) const {
    std::vector kinds{Arg::Kind::buffer, Arg::Kind::within};
    const auto found = std::ranges::find(file_.args, name, &Arg::name);
    if (found != file_.args.end() && !found->symbol.empty() && side_.language() == Language::cuda)
      kinds.push_back(Arg::Kind::value);
    return find_arg(file_.args, name, origin, kinds, "a buffer in " + side_.title()).name;
  }

  [[nodiscard]] Loop read_loop(const LaunchTables& tables) const {
    Loop loop{tables.expression("repeat")};
    for (const std::string key : {"counter", "until"}) {
      if (const TomlTable* table = tables.with({key}); table != nullptr && !loop.repeat)
        throw InputError(table->origin(key) + ": needs repeat, for the most passes");
    }
    if (const TomlTable* table = tables.with({"counter"})) loop.counter = read_counter(*table);
    if (const TomlTable* table = tables.with({"swap"})) read_swaps(*table, loop);
    if (const TomlTable* table = tables.with({"until"})) {
      loop.until_origin = table->origin("until");
      loop.until = memory_named(table->text("until"), loop.until_origin);
    }
    return loop;
  }

  [[nodiscard]] std::string read_counter(const TomlTable& table) const {
    std::string name = table.text("counter");
    if (!is_identifier(name))
      throw InputError(table.origin("counter") + ": a name may have letters, digits and _");
    const Strings own_names{"pass",    "block",  "block_x",       "block_y",
                            "block_z", "blocks", "grid_x",        "grid_y",
                            "grid_z",  "real",   "compute_units", "real_bytes"};
    for (const Strings& taken :
         {own_names, counters_, names_in(file_.info.parameters), names_in(file_.derived)}) {
      if (contains(taken, name))
        throw InputError(fmt::format("{}: '{}' already has a meaning here; choose another name",
                                     table.origin("counter"), name));
    }
    return name;
  }

  void read_swaps(const TomlTable& table, Loop& loop) const {
    const std::string& origin = loop.swap_origin = table.origin("swap");
    const Strings names = table.values("swap");
    const auto swappable = [&](const std::string& name) -> const Arg& {
      const Arg& arg = find_arg(file_.args, name, origin,
                                {Arg::Kind::buffer, Arg::Kind::within, Arg::Kind::texture},
                                "buffers, pointers or textures");
      if (!arg.symbol.empty() && side_.language() == Language::cuda)
        throw InputError(
            fmt::format("{}: '{}' has a symbol, and CUDA cannot move that", origin, name));
      return arg;
    };
    for (std::size_t i = 0; i + 1 < names.size(); i += 2) {
      const Arg& first = swappable(names[i]);
      const Arg& second = swappable(names[i + 1]);
      if (&first == &second || first.kind != second.kind)
        throw InputError(fmt::format("{}: '{}' and '{}' must be two arguments of one kind", origin,
                                     first.name, second.name));
      loop.swaps.push_back({first.name, second.name});
    }
  }

  const TomlTable& root_;
  const PairFile& file_;
  Side& side_;
  LaunchTables top_;
  Strings counters_;  ///< The counters are those of the groups that are being read.
};

bool is_pair_of_names(const toml::node& node) {
  const toml::array* list = node.as_array();
  return list != nullptr && list->size() == 2 && list->is_homogeneous(toml::node_type::string);
}

}  // namespace

void flatten_swaps(toml::table& table, const std::string& file) {
  for (auto&& [key, node] : table) {
    toml::array* list = node.as_array();
    if (key == "swap") {
      if (list == nullptr ||
          (!is_pair_of_names(node) && !std::ranges::all_of(*list, is_pair_of_names)))
        throw InputError(fmt::format(R"({}:{}: swap: takes ["a", "b"], or a list of such pairs)",
                                     file, node.source().begin.line));
      list->flatten();
    } else if (contains({"params", "tune", "defines", "args"}, key.str())) {
      continue;
    } else if (toml::table* inner = node.as_table()) {
      flatten_swaps(*inner, file);
    } else if (list != nullptr && list->is_array_of_tables()) {
      for (toml::node& item : *list) flatten_swaps(*item.as_table(), file);
    }
  }
}

void read_sequence(const TomlTable& root, const PairFile& file, Side& side) {
  side.sequence = SequenceReader(root, file, side).run();
  if (side.launches.empty())
    throw InputError(
        fmt::format("{}: the key 'kernel' is missing for {}", root.origin(), side.title()));
}

}  // namespace twinkern::pair
