#pragma once

#include <functional>

#include "core/results/stored_run.hpp"
#include "ptx_tools/ir/listing.hpp"

// The source, PTX and SASS in a result folder, for reports.
namespace twinkern {

/// Parses a case's PTX and SASS from a folder; nothing, where it has none. The runner has one.
using ListingReader = std::function<std::optional<ptx::Listing>(const CaseResult&, const Path&)>;

/// Throws InputError, which names the file as the results do.
std::string read_stored(const StoredRun& run, const std::string& name);

struct StoredCode {
  std::optional<ptx::Listing> listing{};
  std::string no_ptx{};  ///< why there is no listing
  std::string no_sass{};
};

/// What is missing, damaged or outside the folder is told, and not thrown.
StoredCode load_code(const StoredRun& run, const CaseResult& result, const ListingReader& reader);

}  // namespace twinkern
