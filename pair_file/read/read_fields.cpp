#include <fmt/core.h>

#include "pair_file/read/arg_reading.hpp"

namespace twinkern::pair {
namespace {

Field read_padding(const TomlTable& table, const Sides& sides, const Side& side) {
  refuse_keys(table, {"type", "value", "buffer", "length", "init", "range"}, "is not for padding");
  return {.kind = Field::Kind::padding,
          .length = read_expression_by_side(table, "padding", sides)[side.index]};
}

Field read_member_of_value(const TomlTable& table, const Sides& sides, const Side& side) {
  refuse_keys(table, {"length", "init", "range"}, "is for a buffer of structs, which has a count");
  if (!table.has("buffer")) return read_value_field(table, sides, side, true);
  refuse_keys(table, {"type", "value"}, "is not for a pointer");
  return {.kind = Field::Kind::pointer, .target = table.text("buffer")};
}

Field read_member_of_buffer(const TomlTable& table, const Sides& sides, const Side& side,
                            const Path& folder) {
  refuse_keys(table, {"value"}, "is for a struct by value; in a buffer, a field takes an init");
  refuse_keys(table, {"buffer"}, "is for a struct by value; a buffer cannot hold pointers");
  const BySide<Type> types = read_by_side<Type>(table, "type", sides, read_type);
  Field field{.name = table.text("name"), .type = types[side.index]};
  field.has_padding_lane =
      field.type.element.lanes == 4 &&
      std::ranges::any_of(types, [](const Type& type) { return type.element.lanes == 3; });
  if (table.has("length"))
    field.length = read_expression_by_side(table, "length", sides)[side.index];
  if (!table.has("init") && !table.has("range")) return field;
  const Content init =
      table.has("init") ? read_content(table, "init", folder) : Content{Content::Kind::random};
  field.range = read_range(table, init);
  field.init = init;
  return field;
}

Fields read_fields_of_side(const std::vector<TomlTable>& tables, const Sides& sides,
                           const Side& side, Arg::Kind kind, const Path& folder) {
  Fields fields;
  for (const TomlTable& table : tables) {
    table.allow_only({"name", "type", "value", "buffer", "padding", "length", "init", "range"});
    Field field = table.has("padding")       ? read_padding(table, sides, side)
                  : kind == Arg::Kind::value ? read_member_of_value(table, sides, side)
                                             : read_member_of_buffer(table, sides, side, folder);
    field.origin = table.origin();
    if (!field.name.empty() && std::ranges::count(fields, field.name, &Field::name) > 0)
      throw InputError(
          fmt::format("{}: there is another field called '{}'", table.origin("name"), field.name));
    fields.push_back(std::move(field));
  }
  if (kind != Arg::Kind::value &&
      std::ranges::count(fields, Field::Kind::numbers, &Field::kind) == 0)
    throw InputError(tables.at(0).origin() + ": the struct holds nothing but padding");
  return fields;
}

}  // namespace

Type read_type(const TomlTable& table, const std::string& key) {
  const std::string name = table.text(key);
  const bool is_real = name == "real" || name.starts_with("realx");
  return with_origin(table.origin(key), [&] {
    return Type{parse_element_type(is_real ? "f64" + name.substr(4) : name), is_real};
  });
}

Field read_value_field(const TomlTable& table, const Sides& sides, const Side& side,
                       bool may_be_array) {
  Field field{.type = read_for_side(table, "type", sides, side, read_type),
              .value = read_for_side(table, "value", sides, side, read_expressions)};
  const std::size_t given = field.value.size();
  const std::size_t lanes = field.type.element.lanes;
  if (given == 1 || given == lanes || (given == 3 && lanes == 4) || (may_be_array && lanes == 1))
    return field;
  throw InputError(fmt::format("{}: has {} values for a type of {} lane{}", table.origin("value"),
                               given, lanes, lanes == 1 ? "" : "s"));
}

BySide<Fields> read_fields(const TomlTable& table, const Sides& sides, Arg::Kind kind,
                           const Path& folder) {
  const auto tables_of = [](const TomlTable& from, const std::string& key) {
    if (!from.has(key))
      throw InputError(fmt::format("{}: the key '{}' is missing", from.origin(), key));
    return from.tables(key);
  };
  BySide<Fields> fields;
  for (const Side& side : sides) {
    fields.push_back(read_fields_of_side(read_for_side(table, "fields", sides, side, tables_of),
                                         sides, side, kind, folder));
  }
  return fields;
}

}  // namespace twinkern::pair
