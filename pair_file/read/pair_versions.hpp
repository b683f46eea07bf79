#pragma once

#include <map>
#include <tuple>

#include "pair_file/read/pair_file.hpp"

namespace twinkern::pair {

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
  static PairFile in_f32(PairFile file) {
    const auto narrow = [](Type& type) {
      if (type.is_real || type.element.number == Number::f64)
        type = {{Number::f32, type.element.lanes}};
    };
    for (Arg& arg : file.args) {
      std::ranges::for_each(arg.type, narrow);
      for (Fields& fields : arg.fields) std::ranges::for_each(fields, narrow, &Field::type);
      arg.recorded.assign(arg.recorded.size(), {});
    }
    return file;
  }

  PairFile today_;
  std::optional<PairFile> narrowed_;
  std::map<std::tuple<std::string, std::string>, PairFile, std::less<>> earlier_;
};

}  // namespace twinkern::pair
