#include <fmt/core.h>

#include "pair_file/read/reading.hpp"
#include "pair_file/read/source_file.hpp"
#include "ptx_tools/analysis/signature.hpp"
#include "ptx_tools/parse/lexer.hpp"
#include "ptx_tools/parse/parser.hpp"

namespace twinkern::pair {
namespace {

constexpr const char* ptx_key = "ptx";
/// Each contender fills its unwritten integers with a byte of its own, and `poison_of` has only 127
/// such bytes.
constexpr std::size_t most_contenders = 100;
/// A label is a part of file names and of every table's heading.
constexpr std::size_t most_label_bytes = 64;

Language language_of_ptx(const Path& path) {
  try {
    return ptx::is_opencl(ptx::parse(read_source(path))) ? Language::opencl : Language::cuda;
  } catch (const ptx::SyntaxError& error) {
    throw InputError(path.string() + ':' + error.what());
  }
}

class ContenderReader {
 public:
  ContenderReader(const TomlTable& root, const TomlTable& own, const StoredSource* stored)
      : root_(root), own_(own), stored_(stored) {}

  [[nodiscard]] Contender read(const Path& folder) const {
    Strings known = launch_keys;
    known.insert(known.end(), contender_keys.begin(), contender_keys.end());
    known.insert(known.end(), {"label", "defines", "includes"});
    own_.allow_only(known);
    const Strings sources = holder_of("source").values("source");
    Contender contender{own_.has("label") ? own_.text("label")
                                          : Path(sources.back()).filename().string()};
    read_language(contender, sources, folder);
    require_plain_label(contender);
    read_settings(contender);
    return contender;
  }

 private:
  [[nodiscard]] const TomlTable& holder_of(const std::string& key) const {
    return own_.has(key) || !root_.has(key) ? own_ : root_;
  }

  [[nodiscard]] std::string language_name(const std::string& source) const {
    if (const TomlTable& table = holder_of("language"); table.has("language")) {
      Strings known = enum_names(Language());
      known.emplace_back(ptx_key);
      std::string name = lower(table.text("language"));
      if (contains(known, name)) return name;
      throw InputError(table.origin("language") + ": " + unknown_name("language", name, known));
    }
    if (lower(source).ends_with(".ptx") || is_cubin_path(source)) return ptx_key;
    if (const auto language = language_of_source(source)) return name_of(*language);
    throw InputError(
        fmt::format("{}: {} ends in none of .cu, .cl, .ptx and .cubin, so give its language",
                    holder_of("source").origin("source"), source));
  }

  void read_language(Contender& contender, const Strings& sources, const Path& folder) const {
    // Headers that must come first stand ahead of the source, so the last name tells the language.
    const std::string name = language_name(sources.back());
    contender.is_ptx = name == ptx_key;
    contender.language = with_origin(holder_of("source").origin("source"), [&] {
      if (!contender.is_ptx) return parse_enum<Language>("language", name);
      if (sources.size() > 1) throw InputError("PTX is one file, and no list");
      if (is_cubin_path(sources[0])) return Language::cuda;
      return stored_ != nullptr ? stored_->language : language_of_ptx(folder / sources[0]);
    });
  }

  void require_plain_label(const Contender& contender) const {
    const std::string& label = contender.label;
    const std::string origin = own_.has("label") ? own_.origin("label") : own_.origin();
    const auto is_refused = [](unsigned char c) { return c < ' ' || c == '/' || c == ','; };
    if (label.empty() || label != trim(label) || label.size() > most_label_bytes ||
        std::ranges::any_of(label, is_refused))
      throw InputError(
          fmt::format("{}: a label is one line of 1 to {} bytes, with no slash, no comma "
                      "and no blank at either end",
                      origin, most_label_bytes));
    // A [[launch]] has a table for each label beside its own keys.
    if (contains(launch_keys, label))
      throw InputError(
          fmt::format("{}: '{}' is a key of a launch; choose another label", origin, label));
    const std::string name = lower(label);
    const bool is_language = name == ptx_key || contains(enum_names(Language()), name);
    if (is_language && name != name_of(contender.language) &&
        (name != ptx_key || !contender.is_ptx))
      throw InputError(
          fmt::format("{}: '{}' names another language than this contender's", origin, label));
  }

  /// A key at the top of the file is ignored for the contenders that cannot take it. In such a
  /// contender's own table, the key is an error.
  void read_settings(Contender& contender) const {
    for (const std::string key : {"defines", "includes", "options", "arch", "compiler"}) {
      if (contender.is_ptx && own_.has(key))
        throw InputError(own_.origin(key) + ": is for source, and this contender is PTX");
    }
    const bool compiles_cuda = contender.language == Language::cuda && !contender.is_ptx;
    for (const std::string key : {"api", "device", "arch", "compiler"}) {
      const TomlTable& table = holder_of(key);
      if (!table.has(key)) continue;
      if (!compiles_cuda && (key == "arch" || key == "compiler")) {
        if (own_.has(key)) throw InputError(own_.origin(key) + ": is for CUDA source");
        continue;
      }
      const Strings values = table.values(key);
      if (table.has_list(key) || trim(values[0]).empty() ||
          (key != "device" && split(values[0], ',').size() > 1))
        throw InputError(table.origin(key) + ": takes one value");
      contender.settings[key] = {values, table.origin(key)};
    }
  }

  const TomlTable& root_;
  const TomlTable& own_;
  const StoredSource* stored_;
};

}  // namespace

std::vector<Side> read_contenders(const TomlTable& root, const Path& folder,
                                  const StoredSource* stored) {
  std::vector<Side> sides;
  if (!root.has("contender")) {
    for (const Language language : languages)
      sides.push_back({{name_of(language), language}, sides.size()});
    return sides;
  }
  for (const std::string& key : enum_names(Language())) {
    if (root.has(key))
      throw InputError(root.origin(key) +
                       ": is the short form of a [[contender]]; write it as one too");
  }
  const std::vector<TomlTable> tables = root.tables("contender");
  if (tables.empty() || tables.size() > most_contenders)
    throw InputError(fmt::format("{}: takes 1 to {} tables, and has {}", root.origin("contender"),
                                 most_contenders, tables.size()));
  Strings labels;
  for (const TomlTable& table : tables) {
    Contender contender = ContenderReader(root, table, stored).read(folder);
    if (contains(labels, lower(contender.label)))
      throw InputError(
          fmt::format("{}: there is another contender called '{}'; give each its own label",
                      table.origin(), contender.label));
    labels.push_back(lower(contender.label));
    contender.place = labels.size();
    sides.push_back({std::move(contender), sides.size()});
  }
  for (const Side& side : sides) {
    const std::string& label = side.contender.label;
    const auto answers_to_it = [&](const Side& other) { return contains(keys_for(other), label); };
    if (std::ranges::count_if(sides, answers_to_it) > 1)
      throw InputError(fmt::format(
          "{}: as a key, '{}' stands for several contenders' language; choose another label",
          tables[side.index].origin(), label));
  }
  return sides;
}

std::optional<TomlTable> own_table(const TomlTable& root, const Side& side) {
  if (side.contender.place > 0) return root.tables("contender").at(side.index);
  if (root.has_table(side.contender.label)) return root.table(side.contender.label);
  return std::nullopt;
}

Strings keys_for(const Side& side) {
  Strings keys{side.contender.label};
  if (side.contender.is_ptx) add_unique(keys, ptx_key);
  add_unique(keys, name_of(side.language()));
  return keys;
}

Strings keys_for(const std::vector<Side>& sides) {
  Strings keys;
  for (const Side& side : sides) {
    for (const std::string& key : keys_for(side)) add_unique(keys, key);
  }
  return keys;
}

}  // namespace twinkern::pair
