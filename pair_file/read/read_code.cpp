#include <fmt/core.h>

#include "core/util/errors.hpp"
#include "core/workload/option_values.hpp"
#include "pair_file/read/reading.hpp"
#include "pair_file/read/source_file.hpp"

namespace twinkern::pair {
namespace {

Strings list_or_none(const TomlTable& table, const std::string& key) {
  return table.has(key) && !table.has_empty_list(key) ? table.values(key) : Strings();
}

/// `true` defines a macro as 1, and `false` leaves it undefined.
void set_value(Define& define, Precision precision, const TomlTable& table,
               const std::string& key) {
  if (table.has_list(key))
    throw InputError(table.origin(key) + ": takes one value; a list belongs in [params]");
  const std::string value = table.literals(key).at(0);
  if (value.find_first_of("\r\n") != std::string::npos)
    throw InputError(table.origin(key) + ": must be one line");
  const bool is_flag = !table.has_text(key) && (value == "true" || value == "false");
  if (!is_flag || value == "true") define.values[precision] = is_flag ? "1" : value;
}

void read_defines(const TomlTable& table, std::vector<Define>& defines) {
  for (const std::string& name : table.keys_as_written()) {
    if (!is_identifier(name)) throw InputError(table.origin(name) + ": is no name of a macro");
    std::erase_if(defines, [&](const Define& earlier) { return earlier.name == name; });
    Define& define = defines.emplace_back(Define{name});
    if (table.has_table(name)) table.table(name).allow_only(enum_names(Precision()));
    for (const Precision precision : {Precision::f32, Precision::f64}) {
      if (!table.has_table(name)) {
        set_value(define, precision, table, name);
      } else if (table.table(name).has(name_of(precision))) {
        set_value(define, precision, table.table(name), name_of(precision));
      }
    }
  }
}

void read_build(const TomlTable& table, const Path& folder, Side& side, Strings& includes) {
  if (table.has("defines")) read_defines(table.table("defines"), side.defines);
  for (const std::string& name : list_or_none(table, "includes")) {
    std::error_code ignored;
    if (!side.is_earlier && !is_directory(folder / name, ignored))
      throw InputError(
          fmt::format("{}: {} is no folder; a header that must come first belongs in source",
                      table.origin("includes"), (folder / name).string()));
    add_unique(includes, folder / name);
  }
  for (const std::string& text : list_or_none(table, "options")) {
    for (std::string& word :
         with_origin(table.origin("options"), [&] { return split_words(text); }))
      side.options.push_back(std::move(word));
  }
}

}  // namespace

void read_code(const TomlTable& root, const Path& folder, const StoredSource* stored, Side& side) {
  const std::optional<TomlTable> own = own_table(root, side);
  const bool is_listed = side.contender.place > 0;
  if (own && !is_listed) {
    Strings known = launch_keys;
    known.insert(known.end(), {"source", "defines", "includes", "options"});
    own->allow_only(known);
  }
  const TomlTable& table = own && (!is_listed || own->has("source")) ? *own : root;
  const std::string key = own ? "source" : side.contender.label;
  Strings includes;
  std::map<std::string, std::string> sources;
  for (const std::string& name : table.values(key)) {
    const Path path = folder / name;
    if (stored == nullptr) {
      const std::string& text = sources[path] =
          with_origin(table.origin(key), [&] { return read_source(path); });
      side.text += side.has_source() ? '\n' + line_directive(path) + text : text;
    }
    if (!side.has_source()) side.path = path;
    add_unique(includes, path.has_parent_path() ? path.parent_path() : ".");
  }
  if (stored != nullptr) {
    side.text = stored->text;
    side.is_earlier = true;
  }
  if (side.contender.is_ptx) return;
  read_build(root, folder, side, includes);
  if (own) read_build(*own, folder, side, includes);
  for (const std::string& include : includes) side.options.push_back("-I" + include);
  for (const auto& [path, text] : sources) add_headers(path, text, includes, side.headers);
}

}  // namespace twinkern::pair
