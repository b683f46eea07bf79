#pragma once

#include "core/system/files.hpp"

namespace twinkern {

/// An AgainstRequest holds `--against` and `--fail-above`.
struct AgainstRequest {
  Path results;
  double fail_above = 0;
};

}  // namespace twinkern
