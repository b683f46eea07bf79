#include "emulator/check/transactions.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern::test {
namespace {

/// Gives a row of patterns.tsv for the lanes' elements.
std::string transactions_of_pattern(const std::string& pattern) {
  using emulator::BankAccess;
  const Strings elements = split(pattern, ' ');
  emulator::Mask lanes = 0;
  const auto addresses = [&](std::uint64_t bytes) {
    emulator::PerLane<std::uint64_t> all{};
    for (unsigned lane = 0; lane < emulator::warp_size; ++lane) {
      if (elements.at(lane) == "-1") continue;
      lanes |= emulator::lane_bit(lane);
      all.at(lane) = std::stoull(elements.at(lane)) * bytes;
    }
    return all;
  };
  const auto words = addresses(4);
  std::string row = pattern;
  const auto add = [&](emulator::Transactions counted) {
    row += fmt::format("\t{} {}", counted.made, counted.fewest);
  };
  for (const BankAccess access : {BankAccess::read, BankAccess::write}) {
    for (const std::uint32_t bytes : {4, 8, 16})
      add(count_wavefronts(addresses(bytes), lanes, bytes, access));
  }
  add(count_wavefronts(words, lanes, 4, BankAccess::atomic));
  for (const emulator::Mask rows : {emulator::all_lanes, 0xFFU})
    add(count_wavefronts(addresses(16), rows, 16, BankAccess::matrix));
  for (const std::uint32_t bytes : {4, 8, 16})
    add(emulator::count_sectors(addresses(bytes), lanes, bytes));
  return row;
}

TEST(Transactions, AreWhatNsightComputeCountsForEachPatternOfAddresses) {
  for (const std::string& row : split(trim(read_file("tests/data/check/patterns.tsv")), '\n')) {
    if (row.starts_with('#')) continue;
    EXPECT_EQ(transactions_of_pattern(row.substr(0, row.find('\t'))), row);
  }
}

}  // namespace
}  // namespace twinkern::test
