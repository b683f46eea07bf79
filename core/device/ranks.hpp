#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace twinkern {

/// A process's place among those that were launched together.
struct RankPlace {
  int rank = 0;
  int node = 0;  ///< the lowest rank on its machine
  int rank_on_node = 0;
  int ranks_on_node = 1;
};

/// Sender and receiver must agree on the bytes and their order, and not on the pieces.
struct Message {
  int peer = 0;
  std::vector<std::span<std::byte>> pieces{};
};

/// The processes that run one case. A wait does not return where another of them has failed.
class Ranks {
 public:
  virtual ~Ranks() = default;

  [[nodiscard]] virtual RankPlace rank_place() const = 0;
  [[nodiscard]] virtual int count() const = 0;
  /// Returns once all have gone and come.
  virtual void exchange(const std::vector<Message>& out, const std::vector<Message>& in) = 0;
  /// Every rank gives as many bytes, and gets those of all in their order.
  virtual void gather_bytes(std::span<const std::byte> own, std::span<std::byte> all) = 0;
};

/// Each rank's value; the one alone, where there are no ranks.
template <class T>
  requires std::is_trivially_copyable_v<T>
std::vector<T> gather(Ranks* ranks, const T& own) {
  if (ranks == nullptr) return {own};
  std::vector<T> all(ranks->count());
  ranks->gather_bytes(std::as_bytes(std::span(&own, 1)), std::as_writable_bytes(std::span(all)));
  return all;
}

}  // namespace twinkern
