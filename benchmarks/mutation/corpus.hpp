#pragma once

#include <array>
#include <map>
#include <vector>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern::mutation {

using Macros = std::map<std::string, std::string>;

/// One language's half of a pair.
struct Side {
  std::string api;
  std::string source_key;  ///< the source's path as the pair file gives it
  Path source;
  std::string text;
  Strings kernels{};
  /// The macros of each way in which the source may be compiled.
  std::vector<Macros> settings{};
};

struct Pair {
  std::string name;
  Path path;
  std::string text;
  std::array<Side, 2> sides{};
  bool follows_precision = false;
  Strings outputs{};
  Strings summed{};  ///< the outputs of which only the total counts
};

/// The pair files of a folder whose names match `filter`, by name. Throws InputError for a pair
/// that sets a tolerance, since the default rule is what is judged.
std::vector<Pair> read_corpus(const Path& folder, const std::string& filter);

}  // namespace twinkern::mutation
