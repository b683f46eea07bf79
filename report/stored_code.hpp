#pragma once

#include <functional>

#include "core/results/stored_run.hpp"
#include "ptx_tools/ir/listing.hpp"

// Reports read the source, PTX and SASS of a result folder through these functions.
namespace twinkern {

/// A reader parses a case's PTX and SASS from a folder, and gives nothing where the case has none.
/// The caller passes in the runner's, since report/ may not include runner/.
using ListingReader = std::function<std::optional<ptx::Listing>(const CaseResult&, const Path&)>;

/// Tells whether the result folder has such a subfolder. A published run is often results.json
/// alone.
bool has_subfolder(const StoredRun& run, const std::string& name);

/// Tells whether the run compiled kernels, and its folder now has neither their source nor PTX.
bool is_stored_without_code(const StoredRun& run);

/// Reads a file of the result folder. Throws InputError, which names the file as the results do.
std::string read_stored(const StoredRun& run, const std::string& name);

struct StoredCode {
  std::optional<ptx::Listing> listing{};
  std::string no_ptx{};  ///< This says why there is no listing.
  std::string no_sass{};
};

/// A file that is missing, damaged or outside the folder gives `no_ptx` or `no_sass`, and no error.
StoredCode load_code(const StoredRun& run, const CaseResult& result, const ListingReader& reader);

}  // namespace twinkern
