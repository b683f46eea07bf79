#pragma once

#include "pair_file/draft/scanner.hpp"
#include "pair_file/read/pair_file.hpp"

namespace twinkern::pair {

template <class T>
struct ByLanguage : std::array<T, languages.size()> {
  T& operator[](Language language) { return this->at(static_cast<std::size_t>(language)); }
  const T& operator[](Language language) const {
    return this->at(static_cast<std::size_t>(language));
  }
};

struct DraftKernel {
  Path path;
  SourceScan scan;
  SourceKernel kernel;
  Strings args{};
};

/// An argument is a parameter of either kernel, or of both.
struct DraftArg {
  std::string name;
  ByLanguage<std::optional<SourceParameter>> parameters{};
  std::string symbol{};
};

/// An Outline holds up to two kernels, and tells which of their parameters are the same argument.
struct Outline {
  ByLanguage<std::optional<DraftKernel>> kernels{};
  std::vector<DraftArg> args{};
};

/// The arguments mean the same as those of `draft_pair`.
Outline outline_pair(const Strings& sources, const std::string& kernel);

}  // namespace twinkern::pair
