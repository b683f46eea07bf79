#include "emulator/check/traffic_counter.hpp"

#include <algorithm>

#include "emulator/check/transactions.hpp"

namespace twinkern::emulator {
namespace {

BankAccess bank_access_of(const Request& request) {
  const std::string& opcode = request.op.details->opcode;
  if (opcode.starts_with("ldmatrix") || opcode.starts_with("stmatrix")) return BankAccess::matrix;
  if (request.access.kind == AccessKind::read) return BankAccess::read;
  return request.access.kind == AccessKind::write ? BankAccess::write : BankAccess::atomic;
}

}  // namespace

Traffic& TrafficCounter::entry_of(const Request& request) {
  const auto [known, is_new] =
      index_.try_emplace({request.site, request.is_shared, request.access.kind});
  if (is_new) {
    const Traffic fresh{sites_.place(request.site), request.is_shared ? "shared" : "global",
                        word_for(request.access.kind)};
    const auto same = std::ranges::find_if(traffic_, [&](const Traffic& each) {
      return each.place == fresh.place && each.memory == fresh.memory &&
             each.access == fresh.access;
    });
    known->second = same - traffic_.begin();
    if (same == traffic_.end()) traffic_.push_back(fresh);
  }
  return traffic_[known->second];
}

void TrafficCounter::count(const Request& request) {
  // PTX does not say which lane of `wmma` reaches which element, and textures have another path.
  const std::string& opcode = request.op.details->opcode;
  if (opcode.starts_with("wmma") || opcode.starts_with("tex")) return;
  // An mbarrier is a library's own, and its costs have not been measured on a card.
  if (opcode.find("mbarrier") != std::string::npos) return;
  const std::uint32_t bytes = request.access.bytes;
  const Transactions transactions =
      request.is_shared
          ? count_wavefronts(request.addresses, request.lanes, bytes, bank_access_of(request))
          : count_sectors(request.addresses, request.lanes, bytes);
  Traffic& entry = entry_of(request);
  ++entry.requests;
  entry.transactions += transactions.made;
  entry.excess += transactions.made - transactions.fewest;
}

}  // namespace twinkern::emulator
