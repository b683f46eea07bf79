#pragma once

#include <toml++/toml.h>

#include <string>
#include <vector>

#include "core/util/text.hpp"

namespace twinkern {

/// Parses the bytes of a TOML file. Throws InputError, with the file and line.
toml::table parse_toml(const std::string& text, const std::string& file);

/// Writes the text as a TOML string, with its quotes.
std::string toml_string(const std::string& text);
/// Writes a TOML list, with `write` for each item.
std::string toml_list(Strings items, std::string (&write)(const std::string&) = toml_string);

/// A TomlTable reads a table that it does not own. For a missing key or a value of the wrong type,
/// it throws InputError with the file and line.
class TomlTable {
 public:
  TomlTable(const toml::table& table, std::string file) : table_(&table), file_(std::move(file)) {}

  [[nodiscard]] Strings keys() const;
  /// Returns the keys in the order of the file, whereas `keys` sorts them by name.
  [[nodiscard]] Strings keys_as_written() const;
  [[nodiscard]] bool has(const std::string& key) const { return table_->contains(key); }
  [[nodiscard]] bool has_table(const std::string& key) const { return (*table_)[key].is_table(); }
  [[nodiscard]] bool has_list(const std::string& key) const { return (*table_)[key].is_array(); }
  [[nodiscard]] bool has_tables(const std::string& key) const {
    return (*table_)[key].is_array_of_tables();
  }
  [[nodiscard]] bool has_empty_list(const std::string& key) const {
    return has_list(key) && (*table_)[key].as_array()->empty();
  }
  [[nodiscard]] bool has_text(const std::string& key) const { return (*table_)[key].is_string(); }
  /// Returns the key's boolean value, or false where the key is absent.
  [[nodiscard]] bool flag(const std::string& key) const;
  /// Returns the table's place for a message, as in "study.toml:12".
  [[nodiscard]] std::string origin() const;
  /// Returns the key's place for a message, as in "study.toml:14: size".
  [[nodiscard]] std::string origin(const std::string& key) const;

  /// Throws InputError for any key outside `known`, so that a mistyped key is not ignored.
  void allow_only(const Strings& known) const;

  [[nodiscard]] std::string text(const std::string& key) const;
  /// Returns the key's value or list of values, as they would be typed on the command line.
  [[nodiscard]] Strings values(const std::string& key) const;
  /// Returns what `values` does, except that a float such as 2.0 keeps its decimal point.
  [[nodiscard]] Strings literals(const std::string& key) const;
  [[nodiscard]] TomlTable table(const std::string& key) const;
  /// Returns the tables of an array of tables, or none where the key is absent.
  [[nodiscard]] std::vector<TomlTable> tables(const std::string& key) const;

 private:
  [[nodiscard]] const toml::node& node(const std::string& key) const;

  const toml::table* table_;
  std::string file_;
};

}  // namespace twinkern
