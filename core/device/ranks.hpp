#pragma once

#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace twinkern {

/// A RankPlace locates a process among those that were launched together.
struct RankPlace {
  int rank = 0;
  int node = 0;  ///< A node is identified by the lowest rank on its machine.
  int rank_on_node = 0;
  int ranks_on_node = 1;
};

/// Sender and receiver must agree on the bytes and their order, but may divide them into different
/// pieces.
struct Message {
  int peer = 0;
  std::vector<std::span<std::byte>> pieces{};
};

/// Ranks are the processes that run one case. A wait does not return where another rank has failed.
class Ranks {
 public:
  virtual ~Ranks() = default;

  [[nodiscard]] virtual RankPlace rank_place() const = 0;
  [[nodiscard]] virtual int count() const = 0;
  /// Returns once all messages have been sent and received.
  virtual void exchange(const std::vector<Message>& out, const std::vector<Message>& in) = 0;
  /// Every rank gives the same number of bytes, and receives those of all ranks in rank order.
  virtual void gather_bytes(std::span<const std::byte> own, std::span<std::byte> all) = 0;
};

/// Gives each rank's value, or `own` alone where `ranks` is null.
template <class T>
  requires std::is_trivially_copyable_v<T>
std::vector<T> gather(Ranks* ranks, const T& own) {
  if (ranks == nullptr) return {own};
  std::vector<T> all(ranks->count());
  ranks->gather_bytes(std::as_bytes(std::span(&own, 1)), std::as_writable_bytes(std::span(all)));
  return all;
}

}  // namespace twinkern
