#pragma once

#include "core/system/files.hpp"

namespace twinkern {

/// Returns the installation's prefix: the folder above twinkern's bin folder, or above the lib
/// folder of the twinkern library that a user's program loaded.
Path install_prefix();

}  // namespace twinkern
