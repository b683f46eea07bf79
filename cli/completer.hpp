#pragma once

#include "cli/command.hpp"

namespace twinkern {

/// The shells' scripts call `twinkern --complete LINE`.
constexpr std::string_view complete_argument = "--complete";

inline Strings shell_names() { return {"bash", "zsh", "fish"}; }

/// Gives what the last word of a command line can become. The list is empty where any file may
/// stand there.
Strings complete(const std::string& line, const std::vector<Command>& commands,
                 const Catalogue& catalogue);

}  // namespace twinkern
