#include "ptx_tools/diff/align.hpp"

#include <algorithm>
#include <array>
#include <tuple>

#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {
namespace {

/// Dynamic programming may use this many cells for each line, which keeps the time linear.
constexpr std::uint64_t cells_a_line = 256;

struct Gap {
  Range a;
  Range b;

  [[nodiscard]] bool is_small() const {
    return std::uint64_t{a.size()} * b.size() <= cells_a_line * (a.size() + b.size());
  }
};

/// A pass takes as anchors the runs of `run` lines whose `key` is equal on both sides.
struct Pass {
  std::uint64_t Keys::* key;
  std::uint32_t run;
};
constexpr std::array passes{Pass{&Keys::near, 6}, Pass{&Keys::deep, 3}, Pass{&Keys::shape, 6},
                            Pass{&Keys::opcode, 16}};

std::int32_t likeness(const Keys& a, const Keys& b) {
  if (a.root != b.root) return 0;
  if (a.shape != b.shape) return a.opcode == b.opcode ? 3 : 2;
  return a.deep == b.deep ? 10 : (a.near == b.near ? 9 : 7);
}

/// Returns the longest chain of matches that rises on both sides. `matches` must be sorted by `a`.
std::vector<Match> longest_chain(const std::vector<Match>& matches) {
  std::vector<std::uint32_t> tails;
  std::vector<std::uint32_t> before(matches.size());
  for (std::uint32_t i = 0; i < matches.size(); ++i) {
    const auto place = std::ranges::lower_bound(
        tails, matches[i].b, {}, [&](std::uint32_t tail) { return matches[tail].b; });
    if (place != tails.begin()) before[i] = *(place - 1);
    if (place == tails.end()) {
      tails.push_back(i);
    } else {
      *place = i;
    }
  }
  std::vector<Match> chain(tails.size());
  std::uint32_t at = tails.empty() ? 0 : tails.back();
  for (std::size_t i = chain.size(); i-- > 0; at = before[at]) chain[i] = matches[at];
  return chain;
}

class Aligner {
 public:
  Aligner(std::span<const Keys> a, std::span<const Keys> b) : a_(a), b_(b) {}

  std::vector<Match> run() {
    fill({{0, static_cast<std::uint32_t>(a_.size())}, {0, static_cast<std::uint32_t>(b_.size())}},
         0);
    return std::move(matches_);
  }

 private:
  [[nodiscard]] bool same_deep_key(std::uint32_t a, std::uint32_t b) const {
    return a_[a].deep == b_[b].deep;
  }

  void fill(Gap gap, std::size_t pass) {
    const auto is_open = [&] { return gap.a.size() > 0 && gap.b.size() > 0; };
    while (is_open() && same_deep_key(gap.a.begin, gap.b.begin))
      matches_.push_back({gap.a.begin++, gap.b.begin++});
    const Gap whole = gap;
    while (is_open() && same_deep_key(gap.a.end - 1, gap.b.end - 1)) {
      --gap.a.end;
      --gap.b.end;
    }
    if (gap.is_small() || pass == passes.size()) {
      slide(gap);
    } else {
      Match from{gap.a.begin, gap.b.begin};
      for (const Match& anchor : anchors(gap, passes.at(pass))) {
        fill({{from.a, anchor.a}, {from.b, anchor.b}}, pass + 1);
        matches_.push_back(anchor);
        from = {anchor.a + 1, anchor.b + 1};
      }
      fill({{from.a, gap.a.end}, {from.b, gap.b.end}}, pass + 1);
    }
    while (gap.a.end < whole.a.end) matches_.push_back({gap.a.end++, gap.b.end++});
  }

  [[nodiscard]] std::vector<Match> anchors(const Gap& gap, const Pass& pass) const {
    // Each run has its hash, whether it is in b, and its middle line.
    std::vector<std::tuple<std::uint64_t, bool, std::uint32_t>> runs;
    const auto add = [&](std::span<const Keys> keys, Range range, bool is_b) {
      for (std::uint32_t first = range.begin; first + pass.run <= range.end; ++first) {
        std::uint64_t hash = 0;
        for (const Keys& line : keys.subspan(first, pass.run)) hash = mix(hash, line.*pass.key);
        runs.emplace_back(hash, is_b, first + pass.run / 2);
      }
    };
    add(a_, gap.a, false);
    add(b_, gap.b, true);
    std::ranges::sort(runs);
    std::vector<Match> unique;
    for (std::size_t first = 0, last = 0; first < runs.size(); first = last) {
      while (last < runs.size() && std::get<0>(runs[last]) == std::get<0>(runs[first])) ++last;
      if (last - first == 2 && std::get<1>(runs[first]) != std::get<1>(runs[first + 1]))
        unique.push_back({std::get<2>(runs[first]), std::get<2>(runs[first + 1])});
    }
    std::ranges::sort(unique, {}, &Match::a);
    return longest_chain(unique);
  }

  /// Aligns one window after another. The last quarter of each window is left to the next, since
  /// the window's edge distorts the alignment there.
  void slide(Gap gap) {
    while (!gap.is_small()) {
      const std::uint64_t cells = cells_a_line * (gap.a.size() + gap.b.size());
      const auto rows = static_cast<std::uint32_t>(cells / gap.b.size());
      const auto columns = static_cast<std::uint32_t>(cells / gap.a.size());
      Match next{gap.a.begin + rows / 2, gap.b.begin + columns / 2};
      for (const Match& match :
           best({{gap.a.begin, gap.a.begin + rows}, {gap.b.begin, gap.b.begin + columns}}, 1)) {
        if (match.a - gap.a.begin > rows / 4 * 3 || match.b - gap.b.begin > columns / 4 * 3) {
          next = match;
          break;
        }
        matches_.push_back(match);
        next = {std::max(next.a, match.a + 1), std::max(next.b, match.b + 1)};
      }
      gap.a.begin = next.a;
      gap.b.begin = next.b;
    }
    for (const Match& match : best(gap, 0)) matches_.push_back(match);
  }

  /// Returns the pairing with the greatest sum of likeness; in a tie, the one that pairs earliest.
  /// Skipping a line costs `cost` until either side ends, so that in a window the unpaired lines
  /// gather at the edge.
  std::vector<Match> best(const Gap& gap, std::int32_t cost) {
    const std::span<const Keys> a = a_.subspan(gap.a.begin, gap.a.size());
    const std::span<const Keys> b = b_.subspan(gap.b.begin, gap.b.size());
    steps_.resize(a.size() * b.size());
    scores_.assign(b.size() + 1, 0);
    for (std::size_t i = a.size(); i-- > 0;) score_row(a[i], b, steps_.data() + i * b.size(), cost);
    std::vector<Match> found;
    for (std::uint32_t i = 0, j = 0; i < a.size() && j < b.size();) {
      const Step step = steps_[i * b.size() + j];
      if (step == Step::both) found.push_back({gap.a.begin + i, gap.b.begin + j});
      i += step == Step::skip_b ? 0 : 1;
      j += step == Step::skip_a ? 0 : 1;
    }
    return found;
  }

  enum class Step : std::uint8_t { both, skip_a, skip_b };

  void score_row(const Keys line, std::span<const Keys> b, Step* steps, std::int32_t cost) {
    std::int32_t* scores = scores_.data();
    std::int32_t diagonal = 0;
    std::int32_t right = 0;
    for (std::size_t j = b.size(); j-- > 0;) {
      const std::int32_t below = scores[j];
      const std::int32_t gain = likeness(line, b[j]);
      Step step = below >= right ? Step::skip_a : Step::skip_b;
      right = std::max(below, right) - cost;
      if (gain > 0 && diagonal + gain >= right) {
        right = diagonal + gain;
        step = Step::both;
      }
      steps[j] = step;
      scores[j] = right;
      diagonal = below;
    }
  }

  std::span<const Keys> a_;
  std::span<const Keys> b_;
  std::vector<Match> matches_;
  std::vector<Step> steps_;
  std::vector<std::int32_t> scores_;
};

}  // namespace

std::uint64_t mix(std::uint64_t hash, std::uint64_t value) {
  hash = (hash + 0x9E3779B97F4A7C15U) * 0xBF58476D1CE4E5B9U ^ value;
  hash = (hash ^ hash >> 32U) * 0x94D049BB133111EBU;
  return hash ^ hash >> 29U;
}

std::vector<Match> align(std::span<const Keys> a, std::span<const Keys> b) {
  return Aligner(a, b).run();
}

}  // namespace twinkern::ptx
