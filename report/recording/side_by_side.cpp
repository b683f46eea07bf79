#include "report/recording/side_by_side.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "record/read/kernel_twins.hpp"

namespace twinkern {
namespace {

std::vector<RecordedSide> sides_of(const record::Recording& recording) {
  const std::string file = recording.path;
  std::vector<RecordedSide> sides;
  for (const record::Trace& trace : recording.traces) {
    RecordedSide side{file, &recording, &trace, tally_trace(trace)};
    // A helper process often opens an API only to list the devices.
    if (!trace.events.empty() || !trace.codes.empty() || !trace.notes.empty())
      sides.push_back(std::move(side));
  }
  if (sides.empty()) return {{file, &recording, nullptr}};
  for (std::size_t i = 0; i < sides.size() && sides.size() > 1; ++i)
    sides[i].label += fmt::format(" #{}", i + 1);
  return sides;
}

/// Gives the row of the kernel's twin on the first side, else of a kernel of its name, else a new
/// one.
SideBySide::Row& row_of_twins(SideBySide& table, std::size_t side, const KernelTally& kernel,
                              record::Id twin) {
  for (SideBySide::Row& row : table.rows) {
    const auto has_name = [&](const KernelTally* other) {
      return other != nullptr && other->name == kernel.name;
    };
    const bool suits = row[0] != nullptr ? row[0]->first_id == twin
                                         : twin == 0 && std::ranges::any_of(row, has_name);
    if (suits && row[side] == nullptr) return row;
  }
  return table.rows.emplace_back(table.sides.size());
}

}  // namespace

Strings RecordedSide::remarks() const {
  Strings all =
      trace == nullptr ? Strings{"No use of CUDA or OpenCL was seen."} : remarks_on(*trace, tally);
  if (const std::string end = remark_on_end(*recording); !end.empty()) all.push_back(end);
  return all;
}

SideBySide::SideBySide(const std::vector<record::Recording>& recordings) {
  for (const record::Recording& recording : recordings)
    std::ranges::move(sides_of(recording), std::back_inserter(sides));
  for (std::size_t side = 0; side < sides.size(); ++side) {
    std::map<record::Id, record::Id> twins;
    if (side > 0 && sides[0].tally.launches > 0 && sides[side].tally.launches > 0) {
      for (const auto& [first, own] : record::pair_kernels(*sides[0].trace, *sides[side].trace))
        twins[own] = first;
    }
    for (const KernelTally& kernel : sides[side].tally.kernels)
      row_of_twins(*this, side, kernel, twins[kernel.first_id])[side] = &kernel;
  }
}

}  // namespace twinkern
