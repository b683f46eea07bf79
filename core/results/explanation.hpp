#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "core/results/remedy.hpp"
#include "core/workload/case_spec.hpp"

// The findings of `explain` are plain data. docs/reference/results.md describes each field.
namespace twinkern {

/// A Difference is contender a's time less contender b's, with its 95% interval.
struct Difference {
  double mean_s = 0;
  double low_s = 0;
  double high_s = 0;
};

enum class Cause : std::uint8_t { none, unclear, code, assembler, runtime, launch, remainder };
inline Strings enum_names(Cause /*tag*/) {
  return {"none", "unclear", "code", "assembler", "runtime", "launch", "remainder"};
}

/// The gap is measured by one clock, and its parts add up to it. Between two runtimes, the parts
/// are known only where the crossed cases ran.
struct GapDecomposition {
  Timer timer = Timer::wall;
  double b_s = 0;  ///< Percentages are taken of b's time.
  Difference gap{};
  std::optional<Difference> code{};
  std::optional<Difference> assembler{};
  /// The runtime's part includes the assembler's and the launch cost, where those are absent.
  std::optional<Difference> runtime{};
  std::optional<Difference> launch{};
  std::optional<Difference> remainder{};
  /// The cause is the largest part that has the gap's verdict, or `none` where there is no gap.
  Cause cause = Cause::unclear;
  bool accounted = false;  ///< The gap is accounted for where the remainder is within the noise.

  [[nodiscard]] std::array<std::pair<Cause, std::optional<Difference>>, 5> parts() const {
    return {{{Cause::code, code},
             {Cause::assembler, assembler},
             {Cause::runtime, runtime},
             {Cause::launch, launch},
             {Cause::remainder, remainder}}};
  }
};

struct KernelDifference {
  std::string name;
  bool same_ptx = false;
  std::optional<std::string> sass{};  ///< The SASS is "identical", "rescheduled" or "different".
  Strings findings{};
  /// The name of b's kernel is set where it differs from a's.
  std::optional<std::string> b_name{};
};

struct Explanation {
  // The four strings are ids of cases. `a_under_b` runs a's kernels in b's runtime.
  std::string a;
  std::string b;
  std::string a_under_b;
  std::string b_under_a;
  std::optional<GapDecomposition> device{};
  std::optional<GapDecomposition> wall{};
  /// Where the gap could not be decomposed, `missing` gives the reason.
  std::optional<std::string> missing{};
  std::vector<KernelDifference> kernels{};
  Strings sentences{};
  /// This case runs b's code in CUDA's runtime, as OpenCL's driver assembles it. The id is empty
  /// where there is no such case.
  std::string b_reassembled{};

  /// The share is unset where no gap was measured, or no experiment was asked for.
  std::optional<double> explained{};
  std::vector<Remedy> remedies{};  ///< The remedy that closes the most comes first.
  std::optional<Combination> together{};
  std::optional<Combination> patched{};  ///< The version that `patch` makes measured this.
  std::string patch{};
  std::vector<DismissedKind> dismissed{};
  std::vector<Suspect> suspects{};
  std::string given_up{};  ///< This says why the experiments could not be finished.
  Strings conclusion{};    ///< Each item is one line.

  /// Nothing is crossed within one runtime, so each case then stands for its crossed one too.
  [[nodiscard]] bool shares_runtime() const { return a_under_b == a; }
  [[nodiscard]] Strings ids() const {
    Strings all{a, b, a_under_b, b_under_a};
    if (!b_reassembled.empty()) all.push_back(b_reassembled);
    return all;
  }
  /// Gives the split by the device's clock where there is one.
  [[nodiscard]] const std::optional<GapDecomposition>& main_split() const {
    return device ? device : wall;
  }
};

template <class Io>
void fields(Io& io, Difference& v) {
  io("mean_s", v.mean_s);
  io("low_s", v.low_s);
  io("high_s", v.high_s);
}

template <class Io>
void fields(Io& io, GapDecomposition& v) {
  io("timer", v.timer);
  io("b_s", v.b_s);
  io("gap", v.gap);
  io("code", v.code);
  io.if_any("assembler", v.assembler);
  io("runtime", v.runtime);
  io("launch", v.launch);
  io("remainder", v.remainder);
  io("cause", v.cause);
  io("accounted", v.accounted);
}

template <class Io>
void fields(Io& io, KernelDifference& v) {
  io("name", v.name);
  io("same_ptx", v.same_ptx);
  io("sass", v.sass);
  io("findings", v.findings);
  io.if_any("b_name", v.b_name);
}

template <class Io>
void fields(Io& io, Explanation& v) {
  io("a", v.a);
  io("b", v.b);
  io("a_under_b", v.a_under_b);
  io("b_under_a", v.b_under_a);
  io("device", v.device);
  io("wall", v.wall);
  io("missing", v.missing);
  io("kernels", v.kernels);
  io("sentences", v.sentences);
  io.if_any("b_reassembled", v.b_reassembled);
  // A file from before the experiments has no conclusion, and is written again as it was.
  io.if_any("conclusion", v.conclusion);
  if (v.conclusion.empty()) return;
  io("explained", v.explained);
  io("remedies", v.remedies);
  io("together", v.together);
  io("patched", v.patched);
  io("patch", v.patch);
  io("dismissed", v.dismissed);
  io("suspects", v.suspects);
  io.if_any("given_up", v.given_up);
}

}  // namespace twinkern
