#pragma once

#include "runner/explain/experiments/experiment.hpp"

namespace twinkern {

enum class Side : std::uint8_t { slower, faster };

/// A KindChange is a change with the kind that proposed it.
struct KindChange {
  const experiments::Kind* kind = nullptr;
  experiments::Change change;
};

inline source::Edits edits_of(const std::vector<KindChange>& changes) {
  source::Edits edits;
  for (const KindChange& each : changes) {
    for (const experiments::Site& site : each.change.sites)
      edits.insert(edits.end(), site.edits.begin(), site.edits.end());
  }
  return edits;
}

/// A Version is one side's code with some changes.
struct Version {
  enum class Fate : std::uint8_t { runs, does_not_run, changes_answer };

  /// Versions with the same code have the same number. The two originals have those of their sides.
  std::size_t number = 0;
  Fate fate = Fate::runs;
  std::string reason{};
  OutputChange output{};
  bool has_reference = false;  ///< The output's figures are then its error against the reference.

  [[nodiscard]] bool is_changed_and_runs() const { return fate == Fate::runs && number > 1; }
};

/// The search for remedies needs only this much of a device, so a test can stand in for one.
class VersionSource {
 public:
  virtual ~VersionSource() = default;

  /// Compiles the version, runs it, and compares its outputs with the original's.
  virtual Version build(Side side, const std::vector<KindChange>& changes) = 0;
  /// Gives a quick estimate of each version's time over its original's, which is infinite for one
  /// that has stopped running.
  virtual std::map<std::size_t, double> screen(const std::vector<std::size_t>& numbers) = 0;
  /// Times the versions and both originals in the same rounds, as a run does. Any that fails is
  /// left out. Throws Unsupported where the originals get no time.
  virtual std::map<std::size_t, Timing> measure(const std::vector<std::size_t>& numbers) = 0;
  /// Tells whether the version passes the verification that its original passed.
  virtual bool verify(std::size_t number) = 0;
  /// Gives the share of the time for experiments that is used up.
  [[nodiscard]] virtual double spent() const = 0;
};

}  // namespace twinkern
