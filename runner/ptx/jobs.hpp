#pragma once

#include <deque>

#include "core/system/files.hpp"
#include "core/util/observer.hpp"
#include "ptx_tools/diff/diff.hpp"
#include "runner/ptx/inputs.hpp"

// The functions here do the work of the `ptx` commands, apart from printing. Each throws
// InputError, Unsupported or CompileError.
namespace twinkern {

/// A listing has its assembly where ptxas is installed and accepts it.
std::vector<ptx::Listing> listings_to_count(const PtxRequest& request, const Catalogue& catalogue);

struct PtxDiffs {
  std::vector<PtxInput> inputs;  ///< The diffs point into these inputs.
  std::deque<ptx::ModuleDiff> diffs{};
};

PtxDiffs diff_ptx(const PtxRequest& request, const Catalogue& catalogue);

inline Strings drawing_kinds() { return {"dataflow", "cfg"}; }
inline Strings drawing_formats() { return {"dot", "svg", "png", "pdf"}; }

/// Returns DOT text or a picture, according to `format`. Paired modules are drawn side by side,
/// function by function.
std::string draw_ptx(const PtxRequest& request, const Catalogue& catalogue,
                     const std::string& format);

/// Writes each module into the folder `output`, or the only module into a .ptx file, and returns a
/// line about each. Where `output` is empty, the PTX itself is returned. An existing file with
/// other content is kept under a numbered name.
std::string dump_ptx(const PtxRequest& request, const Catalogue& catalogue, const Path& output,
                     Observer& observer);

}  // namespace twinkern
