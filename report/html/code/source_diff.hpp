#pragma once

#include "report/ptx/parts.hpp"

namespace twinkern::html {

struct SourceFile {
  std::string name;  ///< Its extension tells the language.
  std::string text;
};

struct SourceDiff {
  /// Every line of both files is here. Only those whose code differs have a mark other than ' '.
  std::vector<DiffEntry> entries{};
  /// One file is CUDA and the other OpenCL, so the APIs' own words were passed over.
  bool is_across_apis = false;
  /// This is the entry that begins the first of the kernels that differs, or else the first of all.
  std::optional<std::size_t> kernel_entry{};
};

/// Compares two sources token by token, so that spacing, line breaks and comments do not count.
/// What was passed over has the quiet tone. `kernels` are the plain names of those that ran.
SourceDiff diff_sources(const ptx::Both<SourceFile>& files, const Strings& kernels = {});

}  // namespace twinkern::html
