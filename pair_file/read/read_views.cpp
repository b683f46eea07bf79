#include <fmt/core.h>

#include "pair_file/read/arg_reading.hpp"

namespace twinkern::pair {
namespace {

void allow_only_for(const TomlTable& table, const Strings& keys, const std::string& what) {
  for (const std::string& key : table.keys()) {
    if (key != "name" && !contains(keys, key))
      throw InputError(table.origin(key) + ": is not for " + what);
  }
}

template <class Enum>
Enum read_choice(const TomlTable& table, const std::string& key) {
  if (!table.has(key)) return Enum();
  const std::string name = table.text(key);
  return with_origin(table.origin(key), [&] { return parse_enum<Enum>("value", name); });
}

Sampling read_sampling(const TomlTable& table) {
  return {read_choice<Addressing>(table, "address"), read_choice<Filter>(table, "filter"),
          table.flag("normalised_coordinates")};
}

void read_within(const TomlTable& table, const Sides& sides, Arg& arg) {
  allow_only_for(table, {"within", "offset_bytes", "bytes", "type"},
                 "a pointer into another buffer, which holds the data");
  arg.kind = Arg::Kind::within;
  arg.target = table.text("within");
  for (const auto& [key, values] :
       {std::pair("offset_bytes", &arg.offset_bytes), {"bytes", &arg.bytes}}) {
    values->resize(sides.size());
    if (table.has(key)) *values = read_expression_by_side(table, key, sides);
  }
}

void read_texture(const TomlTable& table, Arg& arg) {
  allow_only_for(table,
                 {"texture", "surface", "type", "size", "address", "filter",
                  "normalised_coordinates", "normalised_values", "symbol"},
                 "a texture, whose buffer holds the data");
  arg.kind = Arg::Kind::texture;
  arg.target = table.text("texture");
  arg.texture.is_linear = !table.has("size");
  arg.texture.has_normalised_values = table.flag("normalised_values");
  arg.texture.sampling = read_sampling(table);
  if (table.has("size")) arg.size = read_expressions(table, "size");
  if (arg.size.size() > 3) throw InputError(table.origin("size") + ": has 1 to 3 sides");
  if (!table.flag("surface")) return;
  arg.texture.use = TextureLayout::Use::surface;
  refuse_keys(table, {"symbol"}, "is not for a surface, which must be a kernel's parameter");
}

void read_sampler(const TomlTable& table, Arg& arg) {
  allow_only_for(table, {"sampler", "address", "filter", "normalised_coordinates"}, "a sampler");
  arg.kind = Arg::Kind::sampler;
  arg.texture.use = TextureLayout::Use::sampler;
  const Sampling& sampling = arg.texture.sampling = read_sampling(table);
  if (sampling.addressing >= Addressing::wrap && !sampling.has_normalised_coordinates)
    throw InputError(table.origin("address") +
                     ": OpenCL wraps and mirrors only with normalised_coordinates = true");
}

void require_target(const std::vector<Arg>& args, const std::string& name,
                    const std::string& origin, const std::vector<Arg::Kind>& kinds) {
  if (!find_arg(args, name, origin, kinds, "a buffer").symbol.empty())
    throw InputError(
        fmt::format("{}: nothing can point into '{}', which has a symbol", origin, name));
}

}  // namespace

bool read_view(const TomlTable& table, const Sides& sides, Arg& arg) {
  if (table.flag("null")) {
    allow_only_for(table, {"null", "type"}, "a null pointer");
    arg.kind = Arg::Kind::null;
  } else if (table.has("within")) {
    read_within(table, sides, arg);
  } else if (table.has("texture")) {
    read_texture(table, arg);
  } else if (table.flag("sampler")) {
    read_sampler(table, arg);
  } else {
    refuse_keys(table, {"offset_bytes", "bytes"}, "is for a pointer with `within`");
    refuse_keys(
        table,
        {"surface", "size", "address", "filter", "normalised_coordinates", "normalised_values"},
        "is for an argument with `texture` or `sampler`");
    return false;
  }
  arg.has_type = table.has("type");
  if (arg.has_type) arg.type = read_by_side<Type>(table, "type", sides, read_type);
  return true;
}

void require_targets(const std::vector<Arg>& args) {
  using Kind = Arg::Kind;
  for (const Arg& arg : args) {
    if (arg.kind == Kind::within)
      require_target(args, arg.target, arg.origin + ": within", {Kind::buffer});
    if (arg.kind == Kind::texture)
      require_target(args, arg.target, arg.origin + ": texture", {Kind::buffer, Kind::within});
    for (const Fields& fields : arg.fields) {
      for (const Field& field : fields) {
        if (field.kind == Field::Kind::pointer)
          require_target(args, field.target, field.origin + ": buffer",
                         {Kind::buffer, Kind::within, Kind::null});
      }
    }
  }
}

}  // namespace twinkern::pair
