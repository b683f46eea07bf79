#pragma once

#include <string_view>

#include "emulator/check/sites.hpp"

namespace twinkern::emulator {

/// A FaultList merges the reports of one launch that have the same words and lines.
class FaultList {
 public:
  /// The reports are added to `faults`, which may hold those of earlier launches.
  FaultList(const Sites& sites, std::vector<Fault>& faults) : sites_(sites), faults_(faults) {}

  /// `describe(fault)` sets the thread and the detail, and is called only for a first report.
  template <class Describe>
  void report(FaultKind kind, std::string_view what, Site site, Site other,
              const Describe& describe) {
    const auto known = index_.find(std::tuple(site, other, what));
    if (known != index_.end()) {
      ++faults_[known->second].reports;
      return;
    }
    Fault fault{kind, std::string(what)};
    describe(fault);
    index_.emplace(std::tuple(site, other, what), add(std::move(fault), {site, other}));
  }

  /// Gives the fault's index in the list.
  std::size_t add(Fault fault, const std::vector<Site>& sites);

 private:
  const Sites& sites_;
  std::vector<Fault>& faults_;
  std::map<std::tuple<Site, Site, std::string>, std::size_t, std::less<>> index_;
};

}  // namespace twinkern::emulator
