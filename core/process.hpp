#pragma once

#include <optional>
#include <string>

#include "core/files.hpp"
#include "core/text.hpp"

namespace twinkern {

struct ProcessResult {
  int status = 0;  ///< 128 plus the signal, where one ended it
  std::string out;
  std::string err;
};

/// Runs a program to its end, with no shell between. It starts in `start`, where that is given.
ProcessResult run_process(const Strings& command, const Path& start = {});

/// A name with a slash is taken as a path; any other is looked up on PATH.
std::optional<Path> find_program(const std::string& name);

/// The null-terminated form that exec takes. It points into `command`.
std::vector<char*> argument_pointers(const Strings& command);

}  // namespace twinkern
