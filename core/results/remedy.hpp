#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "core/timing/statistics.hpp"

// What the experiments of `explain` found is plain data. docs/reference/results.md describes each
// field.
namespace twinkern {

/// A SourceCause names a difference, where it lies and what removes it.
struct SourceCause {
  std::string kind;
  std::string contender;
  std::string file{};
  std::vector<std::uint64_t> lines{};
  std::vector<std::string> elsewhere{};  ///< Each is a place in another file, as in "b.h:3,4".
  std::string cause{};
  std::string change{};
};

/// A Trial is what one changed version of the slower side measured.
struct Trial {
  /// The version closes this share of the gap, with the 95% interval from `low` to `high`.
  double closes = 0;
  double low = 0;
  double high = 0;
  /// A gap is the slower side's time over the faster side's, less 1.
  double gap_before = 0;
  Estimate gap_after{};
  /// Where the same change also took this share off the faster side's time, the gap after is that
  /// between the two changed versions.
  std::optional<double> other_side_gain{};
  bool same_output = false;
  /// The error is the largest change of a value, over the largest value of its buffer.
  double error = 0;
  bool has_reference = false;  ///< The error is then the built-in workload's own, against that.
  bool verified = false;       ///< The version passes the verification that the original passed.
};

struct Remedy : SourceCause, Trial {
  /// The remedy helps only once those of these kinds are applied, and is measured on top of them.
  std::vector<std::string> after{};
  bool is_mechanical = false;  ///< The change is an edit of the source alone.
};

/// A Combination applies the remedies of several kinds at once.
struct Combination : Trial {
  std::vector<std::string> kinds{};
};

/// An untested Suspect rests on executed instructions alone.
struct Suspect : SourceCause {
  std::uint64_t executed = 0;  ///< The side executes so many instructions that the change bears on.
  std::uint64_t executed_by_other = 0;
};

enum class Dismissal : std::uint8_t {
  no_effect,
  helps_both,
  changes_answer,
  does_not_run,
  untried
};
inline Strings enum_names(Dismissal /*tag*/) {
  return {"no-effect", "helps-both", "changes-answer", "does-not-run", "untried"};
}

struct DismissedKind {
  std::string kind;
  std::string title;
  Dismissal outcome = Dismissal::no_effect;
  std::string detail{};
};

template <class Io>
void fields(Io& io, Estimate& v) {
  io("value", v.median);
  io("low", v.low);
  io("high", v.high);
}

template <class Io>
void cause_fields(Io& io, SourceCause& v) {
  io("kind", v.kind);
  io("contender", v.contender);
  io("file", v.file);
  io("lines", v.lines);
  io.if_any("elsewhere", v.elsewhere);
  io("cause", v.cause);
  io("change", v.change);
}

template <class Io>
void trial_fields(Io& io, Trial& v) {
  io("closes", v.closes);
  io("low", v.low);
  io("high", v.high);
  io("same_output", v.same_output);
  io("error", v.error);
  io("has_reference", v.has_reference);
  io("verified", v.verified);
  io("gap_before", v.gap_before);
  io("gap_after", v.gap_after);
  io("other_side_gain", v.other_side_gain);
}

template <class Io>
void fields(Io& io, Remedy& v) {
  cause_fields(io, v);
  trial_fields(io, v);
  io("after", v.after);
  io("mechanical", v.is_mechanical);
}

template <class Io>
void fields(Io& io, Combination& v) {
  io("kinds", v.kinds);
  trial_fields(io, v);
}

template <class Io>
void fields(Io& io, Suspect& v) {
  cause_fields(io, v);
  io("executed", v.executed);
  io("executed_by_other", v.executed_by_other);
}

template <class Io>
void fields(Io& io, DismissedKind& v) {
  io("kind", v.kind);
  io("title", v.title);
  io("outcome", v.outcome);
  io("detail", v.detail);
}

}  // namespace twinkern
