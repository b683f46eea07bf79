#pragma once

#include "runner/draft/outline.hpp"

namespace twinkern::draft {

struct BlockGuess {
  std::vector<std::uint64_t> sides{};
  std::string reason{};  ///< The reason becomes the comment on the block's line.
};

struct LaunchGuess {
  std::size_t dimensions = 1;
  std::vector<BlockGuess> blocks{};  ///< Each side of the outline has one.
  /// Each dimension has the name of the parameter that is its size. Names repeat for a square.
  Strings sides{};
  /// A launch in one dimension is taken to work on a square matrix where it multiplies by its size.
  bool has_matrices = false;
  /// These are the sides, and a depth through which the threads of a plane may loop.
  Strings buffer_sides{};
  std::map<std::string, std::string> values{};  ///< The parameters have these values.

  /// Gives the expression for a whole number of this name.
  [[nodiscard]] std::string whole_number(const std::string& name) const;
};

LaunchGuess guess_launch(const Outline& outline);

}  // namespace twinkern::draft
