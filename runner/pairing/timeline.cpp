#include "runner/pairing/timeline.hpp"

#include <algorithm>
#include <ranges>

namespace twinkern::pairing {
namespace {

using record::Id;

/// PyTorch's and CuPy's allocators take multiples of 2 MiB, and hand out multiples of 512 bytes.
constexpr std::uint64_t pool_unit = std::uint64_t{2} << 20U;
constexpr std::uint64_t pool_alignment = 512;

/// The map gives the length of the sub-buffer at each offset, or 0 where that is not known.
using Cuts = std::map<std::uint64_t, std::uint64_t>;

bool holds_several_buffers(std::uint64_t bytes, const Cuts& cuts,
                           const std::set<std::uint64_t>& twin_sizes) {
  if (twin_sizes.contains(bytes) || cuts.empty()) return false;
  bool is_pool = bytes % pool_unit == 0;
  std::uint64_t end = 0;
  std::size_t like_twins = 0;
  for (auto cut = cuts.begin(); cut != cuts.end(); ++cut) {
    if (cut->first < end || cut->first == bytes) return false;
    end = cut->first + cut->second;
    is_pool = is_pool && cut->first % pool_alignment == 0;
    const std::uint64_t next = std::next(cut) == cuts.end() ? bytes : std::next(cut)->first;
    like_twins += cut->second > 0 || twin_sizes.contains(next - cut->first) ? 1 : 0;
  }
  return is_pool || 2 * like_twins > cuts.size();
}

std::vector<Cuts> find_cuts(const record::Trace& trace, const std::set<Id>& kernels) {
  std::vector<Cuts> all(trace.allocations.size());
  for (const record::LaunchEvent* launch : trace.launches()) {
    if (!launch->is_stored || !kernels.contains(trace.first_of_name(launch->kernel))) continue;
    for (const record::Argument& argument : launch->arguments) {
      for (const auto& [at, place] : argument.pointers) {
        std::uint64_t& length = all[place.allocation - 1][place.offset];
        if (argument.kind == record::ArgumentKind::value)
          length = std::max(length, argument.extent);
      }
    }
  }
  return all;
}

class TimelineBuilder {
 public:
  TimelineBuilder(const record::Recording& recording, const record::Trace& trace,
                  std::vector<Piece> pieces)
      : recording_(recording),
        trace_(trace),
        states_(pieces.size()),
        timeline_{std::move(pieces)} {}

  Timeline finish() {
    for (const record::Event& event : trace_.events)
      std::visit([&](const auto& each) { add(each); }, event);
    return std::move(timeline_);
  }

 private:
  struct State {
    std::optional<Data> content{};
    std::size_t call = none;
    bool has_transfer = false;
    bool is_unset = false;
  };

  [[nodiscard]] std::ranges::iota_view<std::size_t, std::size_t> pieces_of(Id allocation) const {
    const std::vector<Piece>& all = timeline_.pieces;
    const auto [first, end] = std::ranges::equal_range(all, allocation, {}, &Piece::allocation);
    return std::views::iota(static_cast<std::size_t>(first - all.begin()),
                            static_cast<std::size_t>(end - all.begin()));
  }

  Touch* latest_touch(std::size_t piece) {
    if (states_[piece].call == none) return nullptr;
    return &*std::ranges::find(timeline_.calls[states_[piece].call].touches, piece, &Touch::piece);
  }

  void add(const record::Content& content) {
    const auto pieces = pieces_of(content.allocation);
    // A pool is written as soon as its first buffer is, but its others are still as they came.
    const bool is_in_pool =
        pieces.size() > 1 && trace_.process.api == record::Api::cuda && trace_.notes.empty() &&
        trace_.allocation(content.allocation).kind == record::MemoryKind::device;
    for (const std::size_t index : pieces) {
      const Piece& piece = timeline_.pieces[index];
      State& state = states_[index];
      state.content = Data{&recording_, &content.data, piece.offset, piece.bytes};
      state.is_unset = content.moment == record::Moment::unset ||
                       (is_in_pool && state.call == none && !state.has_transfer);
      Touch* touch = latest_touch(index);
      if (content.moment == record::Moment::after && touch != nullptr && !touch->after &&
          !state.has_transfer)
        touch->after = state.content;
    }
  }

  void add_touch(Call& call, std::size_t piece) {
    if (call.touch_of(piece) != nullptr) return;
    State& state = states_[piece];
    Touch touch{piece,          state.content,      {},
                state.is_unset, state.has_transfer, state.has_transfer,
                state.call};
    if (Touch* previous = latest_touch(piece)) {
      previous->next = timeline_.calls.size();
      if (previous->after && touch.before) touch.is_upload = previous->after != touch.before;
    }
    if (trace_.allocation(timeline_.pieces[piece].allocation).kind == record::MemoryKind::shared)
      touch.read_bytes = timeline_.pieces[piece].bytes;
    call.touches.push_back(touch);
    state = {.call = timeline_.calls.size()};
  }

  void add(const record::LaunchEvent& launch) {
    Call call{&launch, trace_.first_of_name(launch.kernel), launch.is_stored};
    for (const record::Argument& argument : launch.arguments) {
      for (const record::Pointer& pointer : argument.pointers)
        add_touch(call, timeline_.piece_at(pointer.place));
    }
    timeline_.calls.push_back(std::move(call));
  }

  /// Gives how far into the piece the transfer reaches from `start`, or 0 where it misses the
  /// piece.
  [[nodiscard]] std::uint64_t reach(const record::Transfer& transfer, const record::Place& start,
                                    std::size_t index) const {
    const Piece& piece = timeline_.pieces[index];
    const std::uint64_t end = transfer.is_plain ? start.offset + transfer.bytes : UINT64_MAX;
    if (end <= piece.offset || start.offset >= piece.offset + piece.bytes) return 0;
    return std::min(end - piece.offset, piece.bytes);
  }

  [[nodiscard]] bool is_whole_copy(const record::Transfer& transfer) const {
    const auto is_whole = [&](const record::Place& place) {
      return pieces_of(place.allocation).size() == 1 && place.offset == 0 &&
             trace_.allocation(place.allocation).bytes == transfer.bytes;
    };
    return transfer.direction == record::Direction::on_device && transfer.is_plain &&
           transfer.from != transfer.to && is_whole(transfer.from) && is_whole(transfer.to);
  }

  void add(const record::Transfer& transfer) {
    if (is_whole_copy(transfer)) {
      Call call{.is_stored = transfer.is_stored};
      for (const auto& end : {transfer.from, transfer.to}) add_touch(call, timeline_.piece_at(end));
      return timeline_.calls.push_back(std::move(call));
    }
    for (const std::size_t piece : pieces_of(transfer.from.allocation)) {
      if (Touch* touch = latest_touch(piece); touch != nullptr && !states_[piece].has_transfer)
        touch->read_bytes = std::max(touch->read_bytes, reach(transfer, transfer.from, piece));
    }
    for (const std::size_t piece : pieces_of(transfer.to.allocation)) {
      if (reach(transfer, transfer.to, piece) > 0)
        states_[piece] = {.call = states_[piece].call, .has_transfer = true};
    }
  }

  const record::Recording& recording_;
  const record::Trace& trace_;
  std::vector<State> states_;
  Timeline timeline_;
};

}  // namespace

const Touch* Call::touch_of(std::size_t piece) const {
  const auto found = std::ranges::find(touches, piece, &Touch::piece);
  return found == touches.end() ? nullptr : &*found;
}

std::size_t Timeline::piece_at(const record::Place& place) const {
  const auto start_of = [](const Piece& piece) {
    return record::Place{piece.allocation, piece.offset};
  };
  return std::ranges::upper_bound(pieces, place, {}, start_of) - pieces.begin() - 1;
}

std::vector<Piece> cut_into_pieces(const record::Trace& trace, const std::set<Id>& kernels,
                                   const std::set<std::uint64_t>& twin_sizes) {
  const std::vector<Cuts> all = find_cuts(trace, kernels);
  std::vector<Piece> pieces;
  for (Id id = 1; id <= trace.allocations.size(); ++id) {
    const std::uint64_t bytes = trace.allocation(id).bytes;
    pieces.push_back({id, 0, bytes});
    if (!holds_several_buffers(bytes, all[id - 1], twin_sizes)) continue;
    for (const auto& [offset, length] : all[id - 1]) {
      Piece& last = pieces.back();
      last.bytes = std::min(last.bytes, offset - last.offset);
      if (offset == 0) pieces.pop_back();
      pieces.push_back({id, offset, std::min(length > 0 ? length : bytes, bytes - offset)});
    }
  }
  return pieces;
}

Timeline make_timeline(const record::Recording& recording, const record::Trace& trace,
                       std::vector<Piece> pieces) {
  return TimelineBuilder(recording, trace, std::move(pieces)).finish();
}

}  // namespace twinkern::pairing
