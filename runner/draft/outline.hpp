#pragma once

#include "runner/draft/draft_source.hpp"

namespace twinkern::draft {

template <class T>
struct ByLanguage : std::array<T, languages.size()> {
  T& operator[](Language language) { return this->at(static_cast<std::size_t>(language)); }
  const T& operator[](Language language) const {
    return this->at(static_cast<std::size_t>(language));
  }
};

struct DraftSide {
  const DraftSource* source = nullptr;
  DraftKernel kernel;
  Strings other_kernels{};
  Strings args{};
};

/// An argument is a parameter of either kernel, or of both. In CUDA it may also be a `__constant__`
/// variable, or what a pointer in a struct points to.
struct DraftArg {
  std::string name;
  ByLanguage<std::optional<DraftParameter>> parameters{};
  std::string symbol{};
  bool is_paired_by_order = false;
  bool is_pointee = false;  ///< A struct points to it, so it has no place by which to be paired.
  /// The arguments that a struct's pointers point to are listed by their members' names.
  std::map<std::string, std::string> targets{};

  /// Gives CUDA's parameter where there is one.
  [[nodiscard]] const DraftParameter& first() const;
};

/// An Outline holds one or two kernels, and tells which of their parameters are the same argument.
struct Outline {
  std::vector<DraftSide> sides{};  ///< CUDA's comes first.
  std::vector<DraftArg> args{};

  /// Gives a name like this one that no argument has.
  [[nodiscard]] std::string free_name(std::string name) const;
};

/// `kernel` means the same as for `draft_pair`. CUDA's source must come first.
Outline outline_pair(std::vector<DraftSource>& sources, const std::string& kernel);

/// Gives "x" for "nei[2].x".
std::string last_member_of(const std::string& path);

}  // namespace twinkern::draft
