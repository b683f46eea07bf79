#pragma once

#include "pair_file/read/reading.hpp"

// Only the readers of [[args]] use the declarations here.
namespace twinkern::pair {

using Sides = std::vector<Side>;

/// Gives the most particular of the side's keys that the table has, or else its label.
inline std::string key_of_side(const TomlTable& alternatives, const Side& side) {
  const Strings keys = keys_for(side);
  const auto found =
      std::ranges::find_if(keys, [&](const std::string& each) { return alternatives.has(each); });
  return found == keys.end() ? keys[0] : *found;
}

/// Reads `key = X`, or the side's entry in a table of alternatives by label or language, such as
/// `key = { cuda = X, tiled = Y }`.
template <class Read>
auto read_for_side(const TomlTable& table, const std::string& key, const Sides& sides,
                   const Side& side, const Read& read) {
  if (!table.has_table(key)) return read(table, key);
  const TomlTable alternatives = table.table(key);
  alternatives.allow_only(keys_for(sides));
  return read(alternatives, key_of_side(alternatives, side));
}

template <class T, class Read>
BySide<T> read_by_side(const TomlTable& table, const std::string& key, const Sides& sides,
                       const Read& read) {
  BySide<T> values;
  for (const Side& side : sides) values.push_back(read_for_side(table, key, sides, side, read));
  return values;
}

/// Throws InputError where the key is missing.
inline BySide<std::optional<Expression>> read_expression_by_side(const TomlTable& table,
                                                                 const std::string& key,
                                                                 const Sides& sides) {
  return read_by_side<std::optional<Expression>>(
      table, key, sides, [](const TomlTable& from, const std::string& its_key) {
        // `values` throws the right message where the key is missing.
        std::ignore = from.values(its_key);
        return read_expression(from, its_key);
      });
}

Type read_type(const TomlTable& table, const std::string& key);
Content read_content(const TomlTable& table, const std::string& key, const Path& folder);
Expressions read_range(const TomlTable& table, const Content& init);

/// Reads the `type` and the `value` of a scalar, a vector or a member of a struct.
Field read_value_field(const TomlTable& table, const Sides& sides, const Side& side,
                       bool may_be_array);
/// Reads the `fields` of a struct by value, or of the structs in an argument of another kind.
BySide<Fields> read_fields(const TomlTable& table, const Sides& sides, Arg::Kind kind,
                           const Path& folder);

/// A view is an argument without data of its own: a null or `within` pointer, a texture or a
/// sampler.
inline const Strings view_keys{"null",
                               "within",
                               "offset_bytes",
                               "bytes",
                               "texture",
                               "surface",
                               "sampler",
                               "size",
                               "address",
                               "filter",
                               "normalised_coordinates",
                               "normalised_values"};
/// Gives false where the table is no view.
bool read_view(const TomlTable& table, const Sides& sides, Arg& arg);
/// Throws InputError where a view or a field names an argument to which it cannot point.
void require_targets(const std::vector<Arg>& args);

}  // namespace twinkern::pair
