#pragma once

#include <toml++/toml.h>

#include <string>
#include <vector>

#include "core/util/text.hpp"

namespace twinkern {

/// Throws InputError with the file and line.
toml::table parse_toml(const std::string& text, const std::string& file);

/// A view of a TOML table. Whatever is wrong in it is an InputError with the file and line.
class TomlTable {
 public:
  TomlTable(const toml::table& table, std::string file) : table_(&table), file_(std::move(file)) {}

  [[nodiscard]] Strings keys() const;
  /// In the order of the file.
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
  /// False where the key is absent.
  [[nodiscard]] bool flag(const std::string& key) const;
  /// "study.toml:12"
  [[nodiscard]] std::string origin() const;
  /// "study.toml:14: size"
  [[nodiscard]] std::string origin(const std::string& key) const;

  /// A mistyped key must not be ignored.
  void allow_only(const Strings& known) const;

  [[nodiscard]] std::string text(const std::string& key) const;
  /// A value or a list of values, as they would be typed on the command line.
  [[nodiscard]] Strings values(const std::string& key) const;
  /// Likewise, but 2.0 keeps its point.
  [[nodiscard]] Strings literals(const std::string& key) const;
  [[nodiscard]] TomlTable table(const std::string& key) const;
  /// None where the key is absent.
  [[nodiscard]] std::vector<TomlTable> tables(const std::string& key) const;

 private:
  [[nodiscard]] const toml::node& node(const std::string& key) const;

  const toml::table* table_;
  std::string file_;
};

}  // namespace twinkern
