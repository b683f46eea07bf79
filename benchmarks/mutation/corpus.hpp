#pragma once

#include <array>
#include <map>
#include <vector>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern::mutation {

using Macros = std::map<std::string, std::string>;

struct Side {
  std::string api;
  /// The path is kept as the pair file spells it, so that a mutant's copy can replace it there.
  std::string source_key;
  Path source;
  std::string text;
  Strings kernels{};
  /// A source may be compiled with several sets of macros, and a mistake must be live in all.
  std::vector<Macros> settings{};
};

struct Pair {
  std::string name;
  Path path;
  std::string text;
  std::array<Side, 2> sides{};
  bool follows_precision = false;
  Strings outputs{};
  /// Only the total of these outputs counts, since the sides may split a sum differently.
  Strings summed{};
};

/// Reads the pair files whose names match `filter`, in order of name. Throws InputError for a pair
/// that sets a tolerance, since the default rule is what is judged.
std::vector<Pair> read_corpus(const Path& folder, const std::string& filter);

}  // namespace twinkern::mutation
