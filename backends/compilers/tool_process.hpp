#pragma once

#include "core/system/process.hpp"

namespace twinkern {

/// Runs a compiler or another tool of a toolkit, with its own temporary files in `scratch`. Throws
/// MachineFault where it fails for a reason that is not its input's, such as a full disk or a kill.
ProcessResult run_tool(const Strings& command, const TempFolder& scratch, const Path& start = {});

/// Asks a tool for its version or its help. Throws MachineFault where it hangs or is killed.
ProcessResult query_tool(const Strings& command);

}  // namespace twinkern
