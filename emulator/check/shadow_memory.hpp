#pragma once

#include "emulator/check/fence_graph.hpp"
#include "emulator/check/sites.hpp"

namespace twinkern::emulator {

/// Two strong accesses never race. Volatile ones are strong for a card, but are also how old code
/// does without barriers, so they are told apart.
enum class Strength : std::uint8_t { weak, is_volatile, strong };

/// A Record is one thread's access to one word.
struct Record {
  Time time = 0;
  Mask active = 0;  ///< These lanes of the warp were on the thread's path.
  std::uint32_t block = 0;
  Site site = 0;
  std::uint16_t thread = 0;
  std::uint8_t bytes = 0;  ///< There is a bit for each byte, and none in an unused record.
  AccessKind kind : 4 = AccessKind::read;
  Strength strength : 3 = Strength::weak;
  bool has_block_scope : 1 = false;  ///< To other blocks, such an access is a weak one.

  [[nodiscard]] Moment moment() const {
    return {block, thread / warp_size, thread % warp_size, time};
  }
};

using RecordPair = std::array<Record, 2>;

/// A Cell holds some of the accesses to a word of 4 bytes. It has room for two of each kind,
/// because one of two unordered accesses is unordered with whatever either thread does next.
struct Cell {
  RecordPair writes{};
  RecordPair reads{};
  std::uint32_t stored = 0;  ///< This is what the word's latest stores have written.
};

/// ShadowMemory makes the cells of a range of addresses when one of them is first needed.
class ShadowMemory {
 public:
  static constexpr std::uint64_t word_bytes = 4;

  Cell& cell(std::uint64_t address, RecordBudget& budget) {
    const std::uint64_t word = address / word_bytes;
    if (word / page_words != last_number_) {
      last_page_ = &page(word / page_words, budget);
      last_number_ = word / page_words;
    }
    return (*last_page_)[word % page_words];
  }

  /// Forgets every access, and keeps the pages.
  void clear() {
    for (auto& [number, page] : pages_) page.fill({});
  }

 private:
  static constexpr std::uint64_t page_words = 64;
  using Page = std::array<Cell, page_words>;

  Page& page(std::uint64_t number, RecordBudget& budget) {
    const auto [place, is_new] = pages_.try_emplace(number);
    if (is_new) budget.spend(sizeof(Page));
    return place->second;
  }

  std::unordered_map<std::uint64_t, Page> pages_;
  std::uint64_t last_number_ = UINT64_MAX;
  Page* last_page_ = nullptr;
};

}  // namespace twinkern::emulator
