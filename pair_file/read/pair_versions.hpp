#pragma once

#include "pair_file/read/pair_file.hpp"

namespace twinkern::pair {

/// PairVersions holds today's pair file, and each stored one that `run --against` has asked for.
/// None is ever dropped, since layouts and answers point into them.
class PairVersions {
 public:
  explicit PairVersions(PairFile today) : today_(std::move(today)) {}

  [[nodiscard]] const PairFile& today() const { return today_; }

  /// Gives the file whose kernels a case runs. Throws InputError for a fault in a stored one.
  const PairFile& of(const CaseContext& context) {
    if (!context.earlier) return today_;
    const EarlierCode& code = *context.earlier;
    const std::string key = content_hash(code.pair_text) + content_hash(code.source);
    if (!earlier_.contains(key))
      earlier_.emplace(key, read_earlier_pair_file(code, context.language, today_));
    return earlier_.at(key);
  }

 private:
  PairFile today_;
  std::map<std::string, PairFile> earlier_;
};

}  // namespace twinkern::pair
