#pragma once

#include <map>
#include <tuple>

#include "pair_file/read/pair_file.hpp"

namespace twinkern::pair {

/// Gives the file with f32 for all f64. Throws Unsupported where places in bytes depend on those.
PairFile in_f32(PairFile file);

/// PairVersions holds today's pair file, each stored one that `run --against` has asked for, and
/// the one in f32 that `explain` has. None is ever dropped, since layouts and answers point into
/// them.
class PairVersions {
 public:
  explicit PairVersions(PairFile today) : today_(std::move(today)) {}

  [[nodiscard]] const PairFile& today() const { return today_; }

  /// Gives the file whose kernels a case runs. Throws InputError for a fault in a stored one.
  const PairFile& of(const CaseContext& context) {
    if (context.narrows_f64) return narrowed_ ? *narrowed_ : narrowed_.emplace(in_f32(today_));
    if (!context.earlier) return today_;
    const EarlierCode& code = *context.earlier;
    auto found = earlier_.find(std::tie(code.pair_text, code.source));
    if (found == earlier_.end()) {
      found = earlier_
                  .emplace(std::tuple(code.pair_text, code.source),
                           read_earlier_pair_file(code, context.language, today_))
                  .first;
    }
    return found->second;
  }

 private:
  PairFile today_;
  std::optional<PairFile> narrowed_;
  std::map<std::tuple<std::string, std::string>, PairFile, std::less<>> earlier_;
};

}  // namespace twinkern::pair
