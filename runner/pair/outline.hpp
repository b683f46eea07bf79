#pragma once

#include "runner/pair/pair_file.hpp"
#include "runner/pair/scanner.hpp"

namespace twinkern::pair {

struct Half {
  Path path;
  SourceScan scan;
  SourceKernel kernel;
  Strings args{};
};

/// A parameter of either kernel, or of both.
struct Shared {
  std::string name;
  ByLanguage<std::optional<SourceParameter>> parameters{};
  std::string symbol{};
};

/// Two kernels, and which of their parameters are the same argument.
struct Outline {
  ByLanguage<std::optional<Half>> halves{};
  std::vector<Shared> args{};
};

/// Takes what `draft_pair` does.
Outline outline_pair(const Strings& sources, const std::string& kernel);

}  // namespace twinkern::pair
