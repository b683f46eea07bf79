#pragma once

#include <cstdint>

// `twinkern record` passes these environment variables to the libraries in the user's program.
namespace twinkern::record {

/// The variable holds the recording's absolute path. Without it the libraries do nothing.
constexpr const char* file_variable = "TWINKERN_RECORD_FILE";
/// The variable holds one pattern of fnmatch on each line.
constexpr const char* kernels_variable = "TWINKERN_RECORD_KERNELS";
/// The variable holds the first and the last number of each range, with blanks between all.
constexpr const char* launches_variable = "TWINKERN_RECORD_LAUNCHES";
constexpr const char* limit_variable = "TWINKERN_RECORD_LIMIT";
/// The variable holds the paths at which libcupti may be found, one on each line.
constexpr const char* cupti_variable = "TWINKERN_RECORD_CUPTI";

constexpr std::uint64_t usual_limit_bytes = std::uint64_t{8} << 30U;
/// By default, so many launches of each kernel are stored wherever they stand.
constexpr std::uint64_t first_launches = 2;
/// The sequence from the program's start is stored until it has so many launches, or until so many
/// bytes have been read from the device for launches other than each kernel's first.
constexpr std::uint64_t most_sequence_launches = 1000;
constexpr std::uint64_t most_sequence_bytes = std::uint64_t{512} << 20U;
/// A kernel may wait for the host, so a recorder waits no longer than this for the device.
constexpr int most_wait_s = 30;

}  // namespace twinkern::record
