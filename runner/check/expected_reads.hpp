#pragma once

#include <set>

#include "core/device/compiler.hpp"
#include "core/results/check_result.hpp"

namespace twinkern {

/// ExpectedReads are the reads of an OpenCL program that give a compare-and-swap its expected
/// value. Oclgrind keeps only a work-item's first plain read of an address, so such a harmless read
/// hides a later one that races. They are therefore rewritten as atomic reads.
class ExpectedReads {
 public:
  explicit ExpectedReads(const Program& program);

  /// Tells whether the read at this place of `source` is such a read, and notes it if so.
  bool note(SourcePlace place, std::size_t column);
  /// Rewrites the noted reads. Returns false where that changes nothing.
  bool make_atomic();
  /// Every line keeps its number.
  [[nodiscard]] std::string source() const;

 private:
  const Program& program_;
  Strings original_lines_;
  Strings lines_;
  /// Each pair is an index into the lines and one into that line.
  std::set<std::pair<std::size_t, std::size_t>, std::greater<>> noted_;
  std::map<std::pair<SourcePlace, std::size_t>, bool> answers_;
};

}  // namespace twinkern
