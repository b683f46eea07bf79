#pragma once

#include "pair_file/read/reading.hpp"

namespace twinkern::pair {

/// LaunchTables holds the tables that bear on one launch of one side, the most particular first.
class LaunchTables {
 public:
  explicit LaunchTables(Language language) : language_(language) {}

  /// Adds a table that other sides read too.
  void add_shared(const TomlTable& table) { tables_.push_back(table); }

  void add_own(const TomlTable& table) {
    if (language_ == Language::opencl && table.has("shared_bytes"))
      throw InputError(table.origin("shared_bytes") +
                       ": is for CUDA; OpenCL takes an argument with local = true");
    tables_.push_back(table);
  }

  /// Gives the first table that has any of the keys, or null.
  [[nodiscard]] const TomlTable* with(const Strings& keys) const {
    for (const TomlTable& table : tables_) {
      if (std::ranges::any_of(keys, [&](const std::string& key) { return table.has(key); }))
        return &table;
    }
    return nullptr;
  }

  [[nodiscard]] std::optional<Expression> expression(const std::string& key) const {
    const TomlTable* table = with({key});
    return table == nullptr ? std::nullopt : read_expression(*table, key);
  }

  /// Adds the tables of `outer`, which are less particular than those here.
  void add_all(const LaunchTables& outer) {
    tables_.insert(tables_.end(), outer.tables_.begin(), outer.tables_.end());
  }

 private:
  Language language_;
  std::vector<TomlTable> tables_;
};

/// `named` is the table that names the kernel.
LaunchLine read_launch(const LaunchTables& tables, const TomlTable& named, Language language,
                       const std::vector<Arg>& args);

}  // namespace twinkern::pair
