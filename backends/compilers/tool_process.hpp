#pragma once

#include "core/system/process.hpp"

namespace twinkern {

/// Runs a compiler or another tool in the folder `start`, with its temporary files in `scratch`.
/// Throws MachineFault where the input is not to blame for a failure, as with a full disk or a
/// kill.
ProcessResult run_tool(const Strings& command, const TempFolder& scratch, const Path& start = {});

/// Asks a tool for its version or its help. Throws MachineFault where it hangs or is killed.
ProcessResult query_tool(const Strings& command);

}  // namespace twinkern
