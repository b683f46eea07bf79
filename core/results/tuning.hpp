#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/workload/case_spec.hpp"

// What `tune` searched, as plain data. docs/tune.md describes each field.
namespace twinkern {

struct Candidate {
  Params params;  ///< the block, and the variant's own parameters
  /// Its time over the start's, from a few rounds. It guides the search, and is no result.
  std::optional<double> ratio{};
  std::optional<std::string> reason{};  ///< why it has none
  bool is_wrong = false;                ///< it ran, and failed its check
};

struct Tuning {
  std::string start;  ///< the ids of the two cases that were then measured afresh
  std::string best;
  Strings options{};  ///< the arguments of `twinkern run` that give the best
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
