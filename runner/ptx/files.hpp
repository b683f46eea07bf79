#pragma once

#include "core/system/files.hpp"
#include "ptx_tools/ir/listing.hpp"

namespace twinkern {

/// Throws InputError, which gives `name`, the line and the column.
ptx::Listing parse_listing(const std::string& name, std::string text);

/// Reads the module of a PTX file, where "-" is standard input. From a binary or a folder, the
/// modules whose names contain `module` are read. Throws InputError.
std::vector<ptx::Listing> read_listings(const Path& path, const std::string& module);

/// Reads the source files that the listing's debug information names and that the listing does not
/// hold yet. Each is sought at its recorded path and in `folder`.
void find_sources(ptx::Listing& listing, const Path& folder);

}  // namespace twinkern
