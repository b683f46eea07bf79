#include <fmt/core.h>

#include "core/util/errors.hpp"
#include "pair_file/read/reading.hpp"

namespace twinkern::pair {
namespace {

using Kind = KernelParameter::Kind;

using Sides = std::vector<Side>;

/// Reads `key = X`, or a table of alternatives by label or language, such as `key = { cuda = X,
/// tiled = Y }`.
template <class T, class Read>
BySide<T> read_by_side(const TomlTable& table, const std::string& key, const Sides& sides,
                       const Read& read) {
  if (!table.has_table(key)) return BySide<T>(sides.size(), read(table, key));
  const TomlTable alternatives = table.table(key);
  alternatives.allow_only(keys_for(sides));
  BySide<T> values;
  for (const Side& side : sides) {
    const Strings keys = keys_for(side);
    const auto found =
        std::ranges::find_if(keys, [&](const std::string& each) { return alternatives.has(each); });
    values.push_back(read(alternatives, found == keys.end() ? keys[0] : *found));
  }
  return values;
}

Type read_type(const TomlTable& table, const std::string& key) {
  const std::string name = table.text(key);
  const bool is_real = name == "real" || name.starts_with("realx");
  return with_origin(table.origin(key), [&] {
    return Type{parse_element_type(is_real ? "f64" + name.substr(4) : name), is_real};
  });
}

Field read_field(const TomlTable& table, const Sides& sides, bool may_be_array) {
  Field field{read_by_side<Type>(table, "type", sides, read_type),
              read_by_side<Expressions>(table, "value", sides, read_expressions)};
  for (const Side& side : sides) {
    const std::size_t given = field.value[side.index].size();
    const std::size_t lanes = field.type[side.index].element.lanes;
    if (given == 1 || given == lanes || (given == 3 && lanes == 4) || (may_be_array && lanes == 1))
      continue;
    throw InputError(fmt::format("{}: has {} values for a type of {} lane{}", table.origin("value"),
                                 given, lanes, lanes == 1 ? "" : "s"));
  }
  return field;
}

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

void refuse_keys(const TomlTable& table, const Strings& keys, const std::string& why) {
  for (const std::string& key : keys) {
    if (table.has(key)) throw InputError(table.origin(key) + ": " + why);
  }
}

const Strings buffer_keys{"init",      "range",   "output",        "expect", "compare",
                          "tolerance", "scratch", "compare_count", "writes"};

void read_value(const TomlTable& table, const Sides& sides, Arg& arg) {
  refuse_keys(table, {"count", "local"}, "is for a buffer, and with a value this is a scalar");
  refuse_keys(table, buffer_keys, "is for a buffer, which has a count in place of a value");
  arg.is_struct = table.has("fields");
  if (!arg.is_struct) {
    arg.fields = {read_field(table, sides, false)};
    arg.type = arg.fields[0].type;
    return;
  }
  refuse_keys(table, {"type", "value"}, "belongs to each of the fields");
  for (const TomlTable& field : table.tables("fields")) {
    field.allow_only({"name", "type", "value"});
    arg.fields.push_back(read_field(field, sides, true));
  }
}

void read_comparison_keys(const TomlTable& table, Arg& arg, const Path& folder) {
  arg.is_output = table.flag("output") || (table.has("expect") && !table.has("output"));
  if (!arg.is_output)
    refuse_keys(table, {"expect", "compare", "tolerance", "compare_count", "writes"},
                "is for a buffer with output = true");
  if (arg.is_output && table.flag("scratch"))
    throw InputError(table.origin("scratch") + ": an output is compared, so it cannot be scratch");
  arg.compare_count = read_expression(table, "compare_count");
  arg.writes = read_expression(table, "writes");
  if (table.has("expect")) arg.expect = read_content(table, "expect", folder);
  if (table.has("compare")) {
    const std::string how = table.text("compare");
    if (how != "sum" && how != "each")
      throw InputError(table.origin("compare") + ": " +
                       unknown_name("value", how, {"each", "sum"}));
    arg.compares_sum = how == "sum";
  }
  if (arg.compares_sum) refuse_keys(table, {"compare_count"}, "does not go with compare = \"sum\"");
  arg.tolerance = read_tolerance(table);
}

void read_buffer(const TomlTable& table, const Sides& sides, Arg& arg, const Path& folder) {
  arg.kind = table.flag("local") ? Kind::local : Kind::buffer;
  arg.type = read_by_side<Type>(table, "type", sides, read_type);
  if (arg.kind == Kind::local) {
    refuse_keys(table, buffer_keys, "is not for local memory, which the host cannot reach");
    refuse_keys(table, {"symbol"}, "is not for local memory");
  } else {
    read_comparison_keys(table, arg, folder);
    if (!arg.is_output || table.has("range")) arg.init.kind = Content::Kind::random;
    if (table.has("init")) arg.init = read_content(table, "init", folder);
    // A buffer that is neither filled nor an output can only be scratch.
    arg.is_scratch = table.has("scratch") ? table.flag("scratch")
                                          : !arg.is_output && arg.init.kind == Content::Kind::none;
  }
  if (table.has("range")) {
    arg.range = read_expressions(table, "range");
    if (arg.range.size() != 2 || arg.init.kind != Content::Kind::random)
      throw InputError(table.origin("range") + ": takes the least and the most of random values");
  }
  if (table.has("count")) {
    arg.count = read_by_side<std::optional<Expression>>(
        table, "count", sides, [](const TomlTable& from, const std::string& key) {
          // `values` throws the right message where the key is missing.
          std::ignore = from.values(key);
          return read_expression(from, key);
        });
  } else if (arg.init.kind != Content::Kind::file) {
    throw InputError(
        fmt::format("{}: '{}' needs a count, to be a buffer, or a value, to be a scalar",
                    arg.origin, arg.name));
  }
}

}  // namespace

std::vector<Arg> read_args(const TomlTable& root, const std::vector<Side>& sides,
                           const Path& folder) {
  const std::optional<Tolerance> usual = read_tolerance(root);
  std::vector<Arg> args;
  for (const TomlTable& table : root.tables("args")) {
    table.allow_only({"name", "type", "count", "value", "init", "range", "output", "expect",
                      "compare", "tolerance", "local", "symbol", "fields", "scratch",
                      "compare_count", "writes"});
    Arg arg{.name = table.text("name"), .origin = table.origin()};
    arg.type.resize(sides.size());
    arg.count.resize(sides.size());
    if (arg.name.empty()) throw InputError(table.origin("name") + ": is empty");
    if (std::ranges::count(args, arg.name, &Arg::name) > 0)
      throw InputError(
          fmt::format("{}: there is another argument called '{}'", table.origin("name"), arg.name));
    if (table.has("value") || table.has("fields")) {
      read_value(table, sides, arg);
    } else {
      read_buffer(table, sides, arg, folder);
    }
    if (!arg.tolerance) arg.tolerance = usual;
    if (table.has("symbol")) {
      arg.symbol = table.text("symbol");
      if (!is_identifier(arg.symbol))
        throw InputError(table.origin("symbol") +
                         ": must be the name of a variable outside any namespace");
    }
    args.push_back(std::move(arg));
  }
  return args;
}

}  // namespace twinkern::pair
