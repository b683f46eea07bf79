#pragma once

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {

struct PairingRequest {
  /// The operands are a recording and, if there is one, a second recording or a source file.
  Strings operands;
  Path output;
  /// The kernel is empty, a name, or its names in the two operands with a comma between.
  std::string kernel{};
  Strings defines{};  ///< A source is built with these NAME=VALUE and folders of headers.
  Strings includes{};
};

}  // namespace twinkern
