#include "emulator/check/fault_list.hpp"

#include <set>

namespace twinkern::emulator {

std::size_t FaultList::add(Fault fault, const std::vector<Site>& sites) {
  std::set<SourcePlace> places;
  for (const Site site : sites) places.insert(sites_.place(site));
  fault.places.assign(places.begin(), places.end());
  for (std::size_t index = 0; index < faults_.size(); ++index) {
    if (faults_[index].what != fault.what || faults_[index].places != fault.places) continue;
    ++faults_[index].reports;
    return index;
  }
  faults_.push_back(std::move(fault));
  return faults_.size() - 1;
}

}  // namespace twinkern::emulator
