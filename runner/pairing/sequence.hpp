#pragma once

#include <span>

#include "runner/pairing/buffer_twins.hpp"

namespace twinkern::pairing {

/// A Version is one of the pair file's buffers. A timed sequence cannot wait for the host, so each
/// content that the host gives a buffer starts a new version of it.
struct Version {
  const SharedBuffer* buffer = nullptr;
  Data start{};
  std::size_t start_side = 0;  ///< The start is from this side's recording.
  bool is_unset = false;
  bool is_staging = false;    ///< It is only copied into a variable, which can have no versions.
  bool is_copied_to = false;  ///< It is that variable.
  /// A launch that takes it has no twin, or one with another block.
  bool has_unlike_launches = false;
  Both<bool> is_used{};
  /// The first side's last call that takes it only reads it, so a mistake in it shows in that
  /// call's results.
  bool is_passed_on = false;
  Both<std::optional<Data>> end{};
  /// The program reads it up to here, or goes on with it after the sequence.
  Both<std::uint64_t> read_bytes{};
};

/// An Action is a launch, a copy or a fill, of one side.
struct Action {
  const record::LaunchEvent* launch = nullptr;
  std::map<std::size_t, std::size_t> versions{};  ///< A launch has a version for each piece.
  std::size_t from = none;                        ///< Only a copy has a source.
  std::size_t to = none;
  std::uint8_t byte = 0;
};

struct Sequence {
  std::vector<Version> versions{};
  std::vector<Both<std::optional<Action>>> actions{};
  std::size_t steps = 0;  ///< So many of the steps could be replayed.
  /// The second side gets exactly what its own program gave it, so it must leave what that got.
  bool is_second_exact = true;
};

/// Follows the steps as far as the recordings tell what the buffers hold.
Sequence make_sequence(const Sides& sides, const BufferTwins& twins, std::span<const Step> steps,
                       Remarks& remarks);

}  // namespace twinkern::pairing
