#pragma once

#include "core/util/toml_table.hpp"
#include "pair_file/read/pair_file.hpp"

// The parts of `read_pair_file`.
namespace twinkern::pair {

inline const Strings launch_keys{"kernel", "args",         "threads", "grid",
                                 "block",  "shared_bytes", "repeat"};

/// A value or a list of them.
Expressions read_expressions(const TomlTable& table, const std::string& key);
/// None where the key is absent.
std::optional<Expression> read_expression(const TomlTable& table, const std::string& key);

std::vector<Arg> read_args(const TomlTable& root, const Path& folder);
/// The sources, headers, defines and options.
Side read_side(const TomlTable& root, Language language, const Path& folder);
std::vector<LaunchLine> read_launches(const TomlTable& root, Language language,
                                      const std::vector<Arg>& args);

}  // namespace twinkern::pair
