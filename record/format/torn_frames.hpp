#pragma once

#include <string>

namespace twinkern::record {

/// A process that is killed, or meets a full disk, may leave a part of a frame, and other processes
/// may go on writing after it. This closes such gaps, and tells whether a recorder has lost
/// anything. Throws std::system_error.
bool remove_torn_frames(const std::string& path);

}  // namespace twinkern::record
