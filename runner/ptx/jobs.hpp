#pragma once

#include <deque>

#include "core/system/files.hpp"
#include "core/util/observer.hpp"
#include "ptx_tools/diff/diff.hpp"
#include "runner/ptx/inputs.hpp"

// The `ptx` commands, up to their printing. Each throws InputError, Unsupported or CompileError.
namespace twinkern {

/// With their assembly, where ptxas is there and takes them.
std::vector<ptx::Listing> listings_to_count(const PtxRequest& request, const Catalogue& catalogue);

struct PtxDiffs {
  std::vector<PtxInput> inputs;  ///< the diffs point into these
  std::deque<ptx::ModuleDiff> diffs{};
};

PtxDiffs diff_ptx(const PtxRequest& request, const Catalogue& catalogue);

inline Strings drawing_kinds() { return {"dataflow", "cfg"}; }
inline Strings drawing_formats() { return {"dot", "svg", "png", "pdf"}; }

/// DOT, or a picture in `format`. Two modules stand side by side, function by function.
std::string draw_ptx(const PtxRequest& request, const Catalogue& catalogue,
                     const std::string& format);

/// Writes each module into the folder, or the only one into the .ptx file, and gives a line for
/// each. Without `output`, it gives the PTX. A file that would be lost gets a number and stays.
std::string dump_ptx(const PtxRequest& request, const Catalogue& catalogue, const Path& output,
                     Observer& observer);

}  // namespace twinkern
