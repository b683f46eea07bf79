#pragma once

#include <map>

#include "runner/execute/case_run.hpp"
#include "runner/worker/sample_source.hpp"

namespace twinkern {

/// CaseEnded means that a case run has failed or been skipped, and already holds the reason.
struct CaseEnded : std::exception {};
/// CardBusy means that another program left no time for an undisturbed sample.
struct CardBusy : std::exception {};

/// Runs one step of a case run, and throws CaseEnded where that ends it.
void step_or_end(CaseRun& case_run, const std::function<void()>& step);

/// A Turn is one case's part in a round.
struct Turn {
  CaseRun* case_run = nullptr;
  Timer timer = Timer::wall;
  std::size_t batch = 1;
};

/// A SteadySampler gives samples that no other program has interrupted, at the card's full clock.
/// It takes the others again, and rests the card where that keeps its clock up.
class SteadySampler {
 public:
  explicit SteadySampler(SampleSource& source) : source_(source) {}

  /// Gives a sample for each turn, taken in that order. Throws CaseEnded or CardBusy.
  std::vector<Sample> take_round(const std::vector<Turn>& turns);
  /// Tells whether the case has since been seen to run at a higher clock than this.
  [[nodiscard]] bool is_lowered(const Turn& turn, double clock_mhz) const;

  /// Gives how many of the case's attempts and samples were not used.
  [[nodiscard]] std::uint64_t discarded(const CaseRun& case_run) const;
  /// Names the programs that were at work on the card, where any were.
  [[nodiscard]] Strings other_programs() const;
  /// Skips the case run, since CardBusy has left it without a time that can be trusted.
  void withhold_time(CaseRun& case_run) const;

 private:
  struct History {
    double full_clock_mhz = 0;
    double shortest_s =
        std::numeric_limits<double>::infinity();  ///< A whole request took this long.
  };
  using Key = std::pair<const CaseRun*, Timer>;

  Sample take_paced(const Turn& turn);
  Sample take_at_full_clock(const Turn& turn);
  Sample take_between_watches(const Turn& turn);
  bool are_cards_quiet(const std::vector<Turn>& turns, double watch_s);

  SampleSource& source_;
  std::map<Key, History> histories_;
  std::map<const CaseRun*, std::uint64_t> discarded_;
  double pace_ = 0;  ///< After each sample, the card rests for this multiple of its length.
  double cooled_s_ = 0;
  /// Until a long watch has been quiet, samples are taken singly between watches.
  bool trusts_card_ = false;
  /// The next long watch waits until so many more short ones in a row have been quiet.
  std::size_t quiet_watches_owed_ = 0;
  std::size_t interrupted_watches_ = 0;
  Strings other_programs_;
};

}  // namespace twinkern
