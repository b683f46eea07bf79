#pragma once

#include "core/system/files.hpp"
#include "core/util/observer.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// Writes a pair file from a recording and, if there is one, a second recording or a source file.
/// The first recording gives the inputs. Code and data go into a new folder beside the file.
/// `kernel` is empty, a name, or the two operands' names with a comma between. Throws InputError.
void pair_recordings(const Strings& operands, const std::string& kernel, const Path& output,
                     Observer& observer);

}  // namespace twinkern
