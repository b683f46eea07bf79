#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/workload/case_spec.hpp"

// The searches of `tune` are plain data. docs/reference/results.md describes each field.
namespace twinkern {

struct Candidate {
  Params params;  ///< The parameters are the block and the variant's own.
  /// The ratio is the candidate's time over the start's, from a few rounds. It guides the search,
  /// and is too rough to be a result.
  std::optional<double> ratio{};
  std::optional<std::string> reason{};  ///< The reason is set where there is no ratio.
  bool is_wrong = false;                ///< A wrong candidate ran, and failed its verification.
};

struct Tuning {
  /// `start` and `best` are the ids of the two cases that were measured afresh after the search.
  std::string start;
  std::string best;
  Strings options{};  ///< With these arguments, `twinkern run` runs the best case.
  std::uint64_t candidates = 0;
  double search_s = 0;
  std::vector<Candidate> tried{};
};

template <class Io>
void fields(Io& io, Candidate& v) {
  io("params", v.params);
  io("ratio", v.ratio);
  io("reason", v.reason);
  io.if_any("wrong", v.is_wrong);
}

template <class Io>
void fields(Io& io, Tuning& v) {
  io("start", v.start);
  io("best", v.best);
  io("options", v.options);
  io("candidates", v.candidates);
  io("search_s", v.search_s);
  io("tried", v.tried);
}

}  // namespace twinkern
