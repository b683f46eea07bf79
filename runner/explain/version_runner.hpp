#pragma once

#include <deque>

#include "runner/explain/versions.hpp"

namespace twinkern {

/// A VersionRunner builds and times versions in the worker, beside the two originals.
class VersionRunner : public VersionSource {
 public:
  /// The profiled cases, the worker and the activity must outlive the runner. Shared memory
  /// narrows the intervals, but would hide a gap that comes from each API's own.
  VersionRunner(const ProfiledCase& slower, const ProfiledCase& faster, WorkerClient& worker,
                const Activity& activity, double limit_s, bool may_share_memory);

  Version build(Side side, const std::vector<KindChange>& changes) override;
  std::map<std::size_t, double> screen(const std::vector<std::size_t>& numbers) override;
  std::map<std::size_t, Timing> measure(const std::vector<std::size_t>& numbers) override;
  bool verify(std::size_t number) override;
  [[nodiscard]] double spent() const override { return watch_.elapsed_s() / limit_s_; }

 private:
  struct Built {
    Side side;
    CaseRun case_run;
    Version version{};
    bool is_loaded = false;
    std::optional<bool> is_verified{};
  };

  [[nodiscard]] CaseRun altered(Side side, const std::vector<KindChange>& changes) const;
  void require_originals();
  /// Runs a step of a version. Gives false where that ends the version.
  bool try_step(Built& built, const std::function<void()>& step);
  void compare_with_original(Built& built, bool may_change_answer);
  void compare_with_reference(Built& built);
  /// Gives the originals, and those of the versions that still run, loaded and ready to be sampled.
  CaseRuns ready(const std::vector<std::size_t>& numbers);
  /// Follows a failure while sampling. Throws Unsupported where it was an original's.
  void recover();

  std::array<const ProfiledCase*, 2> sides_;
  WorkerClient& worker_;
  const Activity& activity_;
  double limit_s_;
  bool may_share_memory_;
  Stopwatch watch_;
  TempFolder headers_;
  std::deque<Built> built_;  ///< A version's number is its index.
  std::map<std::string, std::size_t> numbers_by_code_;
  std::string original_hash_;  ///< The hash is of a built-in workload's buffers on the slower side.
};

}  // namespace twinkern
