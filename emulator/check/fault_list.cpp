#include "emulator/check/fault_list.hpp"

namespace twinkern::emulator {

std::size_t FaultList::add(Fault fault, const std::vector<Site>& sites) {
  for (const Site site : sites) fault.places.push_back(sites_.place(site));
  return merge_fault(faults_, std::move(fault));
}

}  // namespace twinkern::emulator
