#include "core/results/check_result.hpp"

#include <algorithm>
#include <set>

namespace twinkern {

std::size_t merge_fault(std::vector<Fault>& faults, Fault fault) {
  const std::set<SourcePlace> places(fault.places.begin(), fault.places.end());
  fault.places.assign(places.begin(), places.end());
  const auto same = std::ranges::find_if(faults, [&](const Fault& each) {
    return each.what == fault.what && each.places == fault.places;
  });
  const auto index = static_cast<std::size_t>(same - faults.begin());
  if (same == faults.end()) {
    faults.push_back(std::move(fault));
  } else {
    same->reports += fault.reports;
  }
  return index;
}

}  // namespace twinkern
