#pragma once

#include "core/system/files.hpp"
#include "ptx_tools/ir/listing.hpp"

namespace twinkern {

/// Throws InputError, with `name`, the line and the column.
ptx::Listing parse_listing(const std::string& name, std::string text);

/// The module of a PTX file ("-" is standard input), or those of a binary or a folder whose names
/// hold `module`. Throws InputError.
std::vector<ptx::Listing> read_listings(const Path& path, const std::string& module);

/// Reads the source files that the listing's debug information names and that it does not hold
/// yet. They are sought as named, and in `folder`.
void find_sources(ptx::Listing& listing, const Path& folder);

}  // namespace twinkern
