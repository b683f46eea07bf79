#pragma once

#include <span>
#include <string_view>

#include "record/format/records.hpp"

// A recording is a FileHead, and then frames. Each frame is a FrameHead and its payload.
namespace twinkern::record {

constexpr std::string_view magic = "twinkern recording\n";
constexpr std::uint32_t format_version = 1;
constexpr std::size_t chunk_bytes = std::size_t{1} << 20U;
constexpr std::uint32_t chunk_kind = 0;

/// A recorder that could not write leaves this as the length, since it can add nothing to the file.
constexpr std::uint64_t length_after_fault = 1;

struct FileHead {
  std::array<char, 20> magic{};
  std::uint32_t version = 0;
  /// The length is 0 until the program has ended. It tells a file that was cut from a whole one.
  std::uint64_t length = 0;
};

struct FrameHead {
  std::uint32_t kind = 0;
  std::uint32_t stream = 0;
  std::uint32_t payload_bytes = 0;
  std::uint32_t check = 0;  ///< The check covers the other members.
  Hash hash{};              ///< The hash covers the payload, and is a chunk's name.

  [[nodiscard]] std::uint32_t right_check() const;
};

Hash hash_of(std::string_view bytes);

/// Replaces `payload` with the record's. The caller keeps the string, to spare an allocation.
void encode_record(const Record& record, std::string& payload);
/// Throws std::runtime_error, with the cause, where the payload is no record of the kind.
Record decode_record(std::uint32_t kind, std::string_view payload);

}  // namespace twinkern::record
