#include "workloads/stencil/layout.hpp"

#include <algorithm>
#include <array>
#include <tuple>

namespace twinkern::stencil {

namespace {

enum class Producer : std::uint8_t { neighbour, host, early, late };
/// The host's slots are sorted in the order of these values.
enum class CopyRoute : std::uint8_t { to_device, host_only, from_early, from_late, none };

using Step = std::pair<int, int>;

std::vector<Step> steps_of(bool has_edges) {
  std::vector<Step> steps{{-1, 0}, {1, 0}, {0, -1}, {0, 1}};
  if (has_edges) steps.insert(steps.end(), {{-1, -1}, {1, -1}, {-1, 1}, {1, 1}});
  return steps;
}

/// Returns the owned range without the layers that a neighbouring rank reads.
Range inner(const Range& owned, const Range& held) {
  const std::int64_t first = owned.first + (owned.first - held.first);
  return {first, std::max(owned.end - (held.end - owned.end), first)};
}

/// Returns the range's first layer for side -1, its last for side 1, and all of it for side 0.
Range edge(const Range& range, int side) {
  if (side == 0) return range;
  return side < 0 ? Range{range.first, range.first + 1} : Range{range.end - 1, range.end};
}

class RowClassifier {
 public:
  RowClassifier(const Part& part, const Layout& layout, bool has_edges)
      : part_(part), layout_(layout), steps_(steps_of(has_edges)) {}

  [[nodiscard]] Producer producer(std::int64_t y, std::int64_t z) const {
    if (!part_.owned.has(y, z)) return Producer::neighbour;
    if (layout_.late.has(y, z)) return Producer::late;
    const auto has_it = [&](const Box& box) { return box.has(y, z); };
    return std::ranges::any_of(layout_.early, has_it) ? Producer::early : Producer::host;
  }

  [[nodiscard]] CopyRoute route(std::int64_t y, std::int64_t z) const {
    const auto is_read_by = [&](Producer a, Producer b) {
      return std::ranges::any_of(steps_, [&](const Step& step) {
        if (!part_.held.has(y + step.first, z + step.second)) return false;
        const Producer reader = producer(y + step.first, z + step.second);
        return reader == a || reader == b;
      });
    };
    const Producer own = producer(y, z);
    if (own == Producer::host) return CopyRoute::to_device;
    if (own == Producer::neighbour) {
      if (is_read_by(Producer::early, Producer::late)) return CopyRoute::to_device;
      return is_read_by(Producer::host, Producer::host) ? CopyRoute::host_only : CopyRoute::none;
    }
    if (!is_read_by(Producer::host, Producer::neighbour)) return CopyRoute::none;
    return own == Producer::early ? CopyRoute::from_early : CopyRoute::from_late;
  }

 private:
  const Part& part_;
  const Layout& layout_;
  std::vector<Step> steps_;
};

void assign_device_rows(Layout& layout, const Part& part) {
  const Box& owned = part.owned;
  if (part.overlap == Overlap::gpu_only) {
    layout.early = {owned};
    return;
  }
  const Box late = layout.late = {inner(owned.y, part.held.y), inner(owned.z, part.held.z)};
  if (part.overlap == Overlap::hybrid_yz) return;
  layout.early = {{late.y, {owned.z.first, late.z.first}}, {late.y, {late.z.end, owned.z.end}}};
  std::erase_if(layout.early, [](const Box& box) { return box.size() == 0; });
}

void assign_slots(Layout& layout, const Part& part, bool has_edges) {
  const RowClassifier classifier(part, layout, has_edges);
  const Box& held = part.held;
  // The rows of one layer in y stand together, so that a message has few pieces.
  std::vector<std::tuple<CopyRoute, std::int64_t, std::int32_t>> kept;
  for (std::int32_t row = 0; row < held.size(); ++row) {
    const auto [y, z] = held.row(row);
    if (classifier.producer(y, z) == Producer::host) layout.host_rows.push_back(row);
    const bool is_near_edge = y < held.y.first + 2 || y >= held.y.end - 2;
    if (const CopyRoute route = classifier.route(y, z); route != CopyRoute::none)
      kept.emplace_back(route, is_near_edge ? y : -1, row);
  }
  std::ranges::sort(kept);

  layout.slot_of_row.assign(held.size(), -1);
  for (const auto& [route, layer, row] : kept) {
    layout.slot_of_row[row] = static_cast<std::int32_t>(layout.row_in_slot.size());
    layout.row_in_slot.push_back(row);
  }
  const auto slots_of = [&](CopyRoute route) {
    const auto found = std::ranges::equal_range(kept, route, {},
                                                [](const auto& each) { return std::get<0>(each); });
    return Range{found.begin() - kept.begin(), found.end() - kept.begin()};
  };
  layout.to_device = slots_of(CopyRoute::to_device);
  layout.from_early = slots_of(CopyRoute::from_early);
  layout.from_late = slots_of(CopyRoute::from_late);
}

std::vector<Range> slots_in(const Layout& layout, const Box& held, const Box& box) {
  std::vector<Range> runs;
  for (std::int64_t i = 0; i < box.size(); ++i) {
    const auto [y, z] = box.row(i);
    const std::int64_t slot = layout.slot_of_row[held.index(y, z)];
    if (runs.empty() || runs.back().end != slot) runs.push_back({slot, slot});
    ++runs.back().end;
  }
  return runs;
}

}  // namespace

Layout::Layout(const Part& part, bool has_edges) {
  assign_device_rows(*this, part);
  assign_slots(*this, part, has_edges);
  for (const auto& [dy, dz] : steps_of(has_edges)) {
    const std::int64_t y = part.rank % part.cut.y + dy;
    const std::int64_t z = part.rank / part.cut.y + dz;
    if (!Box{{0, part.cut.y}, {0, part.cut.z}}.has(y, z)) continue;
    const auto peer = static_cast<int>(z * part.cut.y + y);
    const Box theirs = part.owned_by(peer);
    links.push_back({peer,
                     slots_in(*this, part.held, {edge(part.owned.y, dy), edge(part.owned.z, dz)}),
                     slots_in(*this, part.held, {edge(theirs.y, -dy), edge(theirs.z, -dz)})});
  }
}

std::int64_t most_copied_rows(const Shape& shape) {
  const Box largest = shape.owned_by(0);
  return 2 * (largest.y.size() + largest.z.size()) + 4;
}

}  // namespace twinkern::stencil
