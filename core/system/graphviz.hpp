#pragma once

#include <optional>
#include <string>

#include "core/system/files.hpp"

namespace twinkern {

/// Gives what Graphviz's `program` makes of the text, or nothing once it has computed for `most_s`.
/// The count of nodes does not bound that time: a long chain with edges that span it takes many
/// minutes. Throws InputError where Graphviz fails.
std::optional<std::string> draw_graph(const Path& program, const std::string& dot,
                                      const std::string& format, int most_s);

}  // namespace twinkern
