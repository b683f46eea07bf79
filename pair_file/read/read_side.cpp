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
    if (!is_directory(folder / name, ignored))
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

Side read_side(const TomlTable& root, Language language, const Path& folder) {
  const std::string api = key_of(language);
  const bool has_table = root.has_table(api);
  const TomlTable table = has_table ? root.table(api) : root;
  const std::string key = has_table ? "source" : api;
  if (has_table) {
    Strings known = launch_keys;
    known.insert(known.end(), {"source", "defines", "includes", "options"});
    table.allow_only(known);
  }
  Side side;
  Strings includes;
  std::map<std::string, std::string> sources;
  for (const std::string& name : table.values(key)) {
    const Path path = folder / name;
    const std::string& text = sources[path] =
        with_origin(table.origin(key), [&] { return read_source(path); });
    if (side.path.empty()) {
      side = {path, text};
    } else {
      side.text += '\n' + line_directive(path) + text;
    }
    add_unique(includes, path.has_parent_path() ? path.parent_path() : ".");
  }
  read_build(root, folder, side, includes);
  if (has_table) read_build(table, folder, side, includes);
  for (const std::string& include : includes) side.options.push_back("-I" + include);
  for (const auto& [path, text] : sources) add_headers(path, text, includes, side.headers);
  return side;
}

}  // namespace twinkern::pair
