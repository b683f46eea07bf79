#pragma once

#include "core/system/files.hpp"

namespace twinkern {

/// Above the bin folder of twinkern, or the lib folder of the library that a user's program loaded.
Path own_prefix();

}  // namespace twinkern
