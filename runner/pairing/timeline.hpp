#pragma once

#include <set>

#include "runner/pairing/data.hpp"

// A Timeline tells, for each launch of a program, what it found in its buffers and what it left.
namespace twinkern::pairing {

constexpr std::size_t none = SIZE_MAX;

/// A Piece is an allocation, or a part of one that the program uses as a buffer of its own.
struct Piece {
  record::Id allocation = 0;
  std::uint64_t offset = 0;
  std::uint64_t bytes = 0;
};

/// A Touch is one call's use of one piece.
struct Touch {
  std::size_t piece = 0;
  std::optional<Data> before{};
  std::optional<Data> after{};
  bool is_unset = false;   ///< Nothing has written to the piece before.
  bool is_upload = false;  ///< The host has changed the piece since the previous call that took it.
  bool has_transfer = false;    ///< The host has written to it, if only what it held already.
  std::size_t previous = none;  ///< These are the calls that take the piece before and after.
  std::size_t next = none;
  std::uint64_t read_bytes = 0;  ///< The host reads it up to here, before the next such call.
};

/// A Call is a launch, or a copy of a whole buffer to another, which then are its two touches.
struct Call {
  const record::LaunchEvent* launch = nullptr;
  record::Id kernel = 0;  ///< The kernel is a `first_of_name`, and 0 for a copy.
  bool is_stored = false;
  std::vector<Touch> touches{};

  [[nodiscard]] const Touch* touch_of(std::size_t piece) const;
};

struct Timeline {
  std::vector<Piece> pieces{};
  std::vector<Call> calls{};

  [[nodiscard]] std::size_t piece_at(const record::Place& place) const;
};

/// An allocation is cut at the pointers that `kernels` get, where it seems to hold several buffers.
/// That is so where the other program, whose allocations have `twin_sizes`, has none of its size.
/// Without another program, only an allocator's pool is cut.
std::vector<Piece> cut_into_pieces(const record::Trace& trace, const std::set<record::Id>& kernels,
                                   const std::set<std::uint64_t>& twin_sizes);

Timeline make_timeline(const record::Recording& recording, const record::Trace& trace,
                       std::vector<Piece> pieces);

}  // namespace twinkern::pairing
