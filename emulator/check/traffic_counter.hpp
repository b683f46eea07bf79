#pragma once

#include "emulator/check/request.hpp"

namespace twinkern::emulator {

/// A TrafficCounter sums the requests of one launch by their lines.
class TrafficCounter {
 public:
  /// The counts are added to `traffic`, which may hold those of earlier launches.
  TrafficCounter(const Sites& sites, std::vector<Traffic>& traffic)
      : sites_(sites), traffic_(traffic) {}

  void count(const Request& request);

 private:
  Traffic& entry_of(const Request& request);

  const Sites& sites_;
  std::vector<Traffic>& traffic_;
  std::map<std::tuple<Site, bool, AccessKind>, std::size_t> index_;
};

}  // namespace twinkern::emulator
