#pragma once

#include "cli/command.hpp"

namespace twinkern {

struct Invocation {
  /// The command is null where --help or --version has been answered.
  const Command* command = nullptr;
  Arguments arguments;
};

/// `words` begin with the program's name. Throws InputError.
Invocation parse_command_line(const Strings& words, const std::vector<Command>& commands);

}  // namespace twinkern
