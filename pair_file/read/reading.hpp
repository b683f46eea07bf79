#pragma once

#include "core/util/toml_table.hpp"
#include "pair_file/read/pair_file.hpp"

// Only `read_pair_file` and its helpers use the declarations here.
namespace twinkern::pair {

inline constexpr const char* variant_name = "matched";

inline const Strings launch_keys{"kernel",       "args",   "threads", "grid", "block",
                                 "shared_bytes", "repeat", "counter", "swap", "until"};
/// The contender keys stand in a [[contender]], or at the top of the file for all contenders.
inline const Strings contender_keys{"source", "options", "language", "api",
                                    "device", "arch",    "compiler"};

/// The key may hold one value or a list.
Expressions read_expressions(const TomlTable& table, const std::string& key);
/// Gives nothing where the key is absent.
std::optional<Expression> read_expression(const TomlTable& table, const std::string& key);

/// A StoredSource stands in for every source that a stored pair file names, since the files of
/// those names are today's.
struct StoredSource {
  std::string text;
  Language language;
};

/// Gives the sides of [[contender]] tables or of the short form, with no sources or launches yet.
std::vector<Side> read_contenders(const TomlTable& root, const Path& folder,
                                  const StoredSource* stored);
/// Gives the side's [[contender]], [cuda] or [opencl] table, where it has one.
std::optional<TomlTable> own_table(const TomlTable& root, const Side& side);
/// Gives the keys that pick the side in a table of alternatives, the most particular first.
Strings keys_for(const Side& side);
Strings keys_for(const std::vector<Side>& sides);

std::vector<Arg> read_args(const TomlTable& root, const std::vector<Side>& sides,
                           const Path& folder);
/// Adds the side's sources, headers, defines and options.
void read_code(const TomlTable& root, const Path& folder, const StoredSource* stored, Side& side);
/// Adds the file's parameters, both those that are axes and the derived ones.
void read_parameters(const TomlTable& root, PairFile& file);
/// Turns each `swap` that lists pairs into one list of names, since a TomlTable reads no nested
/// list.
void flatten_swaps(toml::table& table, const std::string& file);
/// Adds the side's sequence and its launches.
void read_sequence(const TomlTable& root, const PairFile& file, Side& side);
/// Throws InputError where the side's sequence leaves out an output, or takes what it cannot.
void require_sound_uses(const PairFile& file, const Side& side);

/// Gives the argument of that name. Throws InputError where there is none, or where it is of none
/// of the `kinds`, which `wanted` describes.
const Arg& find_arg(const std::vector<Arg>& args, const std::string& name,
                    const std::string& origin, const std::vector<Arg::Kind>& kinds,
                    const std::string& wanted);
void refuse_keys(const TomlTable& table, const Strings& keys, const std::string& why);

}  // namespace twinkern::pair
