#include <fmt/core.h>

#include "core/util/errors.hpp"
#include "pair_file/read/arg_reading.hpp"

namespace twinkern::pair {
namespace {

std::optional<Tolerance> read_tolerance(const TomlTable& table) {
  const auto number = [](const TomlTable& from, const std::string& key) {
    const auto expression = read_expression(from, key);
    const double value = expression ? static_cast<double>(expression->value({})) : 0;
    if (value < 0) throw InputError(from.origin(key) + ": is negative");
    return value;
  };
  if (!table.has("tolerance")) return std::nullopt;
  if (!table.has_table("tolerance")) return Tolerance{number(table, "tolerance")};
  const TomlTable parts = table.table("tolerance");
  parts.allow_only({"relative", "absolute", "ulps"});
  return Tolerance{number(parts, "relative"), number(parts, "absolute"), number(parts, "ulps")};
}

const Strings buffer_keys{"init",    "range",     "output",    "expect",
                          "compare", "tolerance", "scratch",   "compare_count",
                          "writes",  "recorded",  "read_count"};

void read_value(const TomlTable& table, const Sides& sides, Arg& arg) {
  refuse_keys(table, {"count", "local"}, "is for a buffer, and with a value this is a scalar");
  refuse_keys(table, buffer_keys, "is for a buffer, which has a count in place of a value");
  if (arg.is_struct) {
    arg.fields = read_fields(table, sides, Arg::Kind::value, {});
    return;
  }
  for (const Side& side : sides) {
    arg.fields[side.index] = {read_value_field(table, sides, side, false)};
    arg.type[side.index] = arg.fields[side.index][0].type;
  }
}

BySide<Content> read_recorded(const TomlTable& table, const Sides& sides, const Path& folder) {
  BySide<Content> recorded(sides.size());
  // A user who asks for scratch wants the buffer out of every comparison.
  if (!table.has("recorded") || table.flag("scratch")) return recorded;
  const bool is_by_side = table.has_table("recorded");
  const TomlTable from = is_by_side ? table.table("recorded") : table;
  if (is_by_side) from.allow_only(keys_for(sides));
  for (const Side& side : sides) {
    const std::string key = is_by_side ? key_of_side(from, side) : "recorded";
    if (from.has(key))
      recorded[side.index] = {Content::Kind::file, {folder / from.text(key), from.origin(key)}};
  }
  return recorded;
}

void read_comparison_keys(const TomlTable& table, Arg& arg, const Path& folder) {
  arg.is_output = table.flag("output") || (table.has("expect") && !table.has("output"));
  if (!arg.is_output)
    refuse_keys(table, {"expect", "compare", "tolerance", "compare_count", "writes"},
                "is for a buffer with output = true");
  if (arg.is_output && table.flag("scratch"))
    throw InputError(table.origin("scratch") + ": an output is compared, so it cannot be scratch");
  arg.compare_count = read_expression(table, "compare_count");
  arg.read_count = read_expression(table, "read_count");
  arg.writes = read_expression(table, "writes");
  if (table.has("expect")) arg.expect = read_content(table, "expect", folder);
  if (table.has("compare")) {
    const std::string how = table.text("compare");
    if (!contains({"each", "sum", "sorted"}, how))
      throw InputError(table.origin("compare") + ": " +
                       unknown_name("value", how, {"each", "sum", "sorted"}));
    arg.compares_sum = how == "sum";
    arg.compares_sorted = how == "sorted";
    if (how != "each")
      refuse_keys(table, {"compare_count", "read_count"},
                  "does not go with compare = \"" + how + '"');
  }
  if (arg.compares_sorted && arg.is_struct)
    throw InputError(table.origin("compare") + ": structs cannot be sorted");
  if (arg.compares_sum && arg.is_struct)
    throw InputError(table.origin("compare") + ": structs have no sum");
  arg.tolerance = read_tolerance(table);
}

void read_buffer(const TomlTable& table, const Sides& sides, Arg& arg, const Path& folder) {
  arg.kind = table.flag("local") ? Arg::Kind::local : Arg::Kind::buffer;
  if (arg.is_struct) {
    arg.fields = read_fields(table, sides, arg.kind, folder);
  } else {
    arg.type = read_by_side<Type>(table, "type", sides, read_type);
  }
  if (arg.kind == Arg::Kind::local) {
    refuse_keys(table, buffer_keys, "is not for local memory, which the host cannot reach");
    refuse_keys(table, {"symbol"}, "is not for local memory");
  } else {
    read_comparison_keys(table, arg, folder);
    if (!arg.is_output || table.has("range")) arg.init.kind = Content::Kind::random;
    if (table.has("init")) arg.init = read_content(table, "init", folder);
    arg.recorded = read_recorded(table, sides, folder);
    // A buffer that is neither filled nor an output can only be scratch.
    arg.is_scratch = table.has("scratch") ? table.flag("scratch")
                                          : !arg.is_output && arg.init.kind == Content::Kind::none;
  }
  arg.range = read_range(table, arg.init);
  if (table.has("count")) {
    arg.count = read_expression_by_side(table, "count", sides);
  } else if (arg.init.kind != Content::Kind::file) {
    throw InputError(
        fmt::format("{}: '{}' needs a count, to be a buffer, or a value, to be a scalar",
                    arg.origin, arg.name));
  }
}

void read_data(const TomlTable& table, const Sides& sides, Arg& arg, const Path& folder) {
  if (arg.is_struct) refuse_keys(table, {"type", "value"}, "belongs to each of the fields");
  if (table.has("value") || (arg.is_struct && !table.has("count") && !table.has("init"))) {
    read_value(table, sides, arg);
  } else {
    read_buffer(table, sides, arg, folder);
  }
}

}  // namespace

Content read_content(const TomlTable& table, const std::string& key, const Path& folder) {
  using enum Content::Kind;
  const std::string origin = table.origin(key);
  if (table.has_table(key)) {
    const TomlTable inner = table.table(key);
    inner.allow_only({"formula"});
    return {formula, read_expressions(inner, "formula").at(0)};
  }
  if (table.has_list(key))
    throw InputError(origin + ": takes a name, a number, a file or { formula = \"...\" }");
  const std::string text = table.values(key).at(0);
  if (!table.has_text(key)) return {formula, {text, origin}};
  if (text == "zeros" || text == "ones") return {formula, {text == "ones" ? "1" : "0", origin}};
  if (text == "iota") return {iota, {text, origin}};
  if (key == "init" && (text == "random" || text == "none"))
    return {text == "none" ? none : random, {text, origin}};
  std::error_code ignored;
  if (text.find_first_of("./{") == std::string::npos && !exists(folder / text, ignored))
    throw InputError(origin + ": there is no such file, and " +
                     unknown_name("value", text, {"random", "zeros", "ones", "iota", "none"}));
  return {file, {folder / text, origin}};
}

Expressions read_range(const TomlTable& table, const Content& init) {
  if (!table.has("range")) return {};
  Expressions range = read_expressions(table, "range");
  if (range.size() != 2 || init.kind != Content::Kind::random)
    throw InputError(table.origin("range") + ": takes the least and the most of random values");
  return range;
}

const Arg& find_arg(const std::vector<Arg>& args, const std::string& name,
                    const std::string& origin, const std::vector<Arg::Kind>& kinds,
                    const std::string& wanted) {
  const auto found = std::ranges::find(args, name, &Arg::name);
  if (found == args.end())
    throw InputError(origin + ": " + unknown_name("argument", name, names_in(args)));
  if (std::ranges::count(kinds, found->kind) == 0)
    throw InputError(fmt::format("{}: takes {}, and '{}' is none", origin, wanted, name));
  return *found;
}

std::vector<Arg> read_args(const TomlTable& root, const std::vector<Side>& sides,
                           const Path& folder) {
  const std::optional<Tolerance> usual = read_tolerance(root);
  Strings known{"name", "type", "count", "value", "local", "symbol", "fields"};
  known.insert(known.end(), buffer_keys.begin(), buffer_keys.end());
  known.insert(known.end(), view_keys.begin(), view_keys.end());
  std::vector<Arg> args;
  for (const TomlTable& table : root.tables("args")) {
    table.allow_only(known);
    Arg arg{.name = table.text("name"), .origin = table.origin()};
    arg.type.resize(sides.size());
    arg.count.resize(sides.size());
    arg.fields.resize(sides.size());
    arg.recorded.resize(sides.size());
    arg.is_struct = table.has("fields");
    arg.has_type = !arg.is_struct;
    if (arg.name.empty()) throw InputError(table.origin("name") + ": is empty");
    if (std::ranges::count(args, arg.name, &Arg::name) > 0)
      throw InputError(
          fmt::format("{}: there is another argument called '{}'", table.origin("name"), arg.name));
    if (!read_view(table, sides, arg)) read_data(table, sides, arg, folder);
    if (!arg.tolerance) arg.tolerance = usual;
    if (table.has("symbol")) {
      arg.symbol = table.text("symbol");
      if (!is_identifier(arg.symbol))
        throw InputError(table.origin("symbol") +
                         ": must be the name of a variable outside any namespace");
    }
    args.push_back(std::move(arg));
  }
  require_targets(args);
  return args;
}

}  // namespace twinkern::pair
