#include "runner/pairing/sequence.hpp"

#include <fmt/core.h>

#include <utility>

namespace twinkern::pairing {
namespace {

/// A Role is a kernel, and a place among the buffers that it takes.
using Role = std::pair<record::Id, std::size_t>;

Role role_of(const Call& call, const Touch& touch) {
  return {call.kernel, &touch - call.touches.data()};
}

/// Gives the roles in which buffers were seen to stay as they were, and never to change.
std::set<Role> reading_roles(const Timeline& timeline) {
  std::map<Role, bool> only_reads;
  for (const Call& call : timeline.calls) {
    for (const Touch& touch : call.touches) {
      if (!touch.before || !touch.after) continue;
      bool& reads = only_reads.try_emplace(role_of(call, touch), true).first->second;
      reads = reads && !touch.is_unset && touch.before == touch.after;
    }
  }
  std::set<Role> roles{{0, 0}};  // A copy reads its first buffer.
  for (const auto& [role, reads] : only_reads) {
    if (reads) roles.insert(role);
  }
  return roles;
}

class SequenceBuilder {
 public:
  SequenceBuilder(const Sides& sides, const BufferTwins& twins, std::span<const Step> steps,
                  Remarks& remarks)
      : sides_(sides),
        steps_(steps),
        remarks_(remarks),
        agrees_(twins.have_same_inputs),
        reading_roles_(reading_roles(sides[0].timeline)) {
    for (const SharedBuffer& buffer : twins.buffers) {
      states_[&buffer].buffer = &buffer;
      for (const std::size_t side : both_sides) {
        if (const Usage* usage = buffer.usages.at(side))
          by_piece_.at(side)[usage->piece] = &states_[&buffer];
      }
    }
  }

  Sequence run() {
    for (; sequence_.steps < steps_.size() && is_known(steps_[sequence_.steps]); ++sequence_.steps)
      add(steps_[sequence_.steps]);
    for (auto& [buffer, state] : states_) close(state);
    return std::move(sequence_);
  }

 private:
  struct State {
    const SharedBuffer* buffer = nullptr;
    std::size_t version = none;
    Both<const Touch*> latest{};
    Both<std::size_t> call{none, none};
    bool has_writer = false;        ///< A call of the first side may have written it.
    const Touch* opener = nullptr;  ///< The version starts with what this touch finds.
    /// The first side's host has given a new content, which the second side has not yet met.
    bool is_new_to_second = false;
    std::optional<std::uint8_t> filled{};  ///< The first side's host has just filled it with this.

    /// The side that gives the contents is the first, unless only the second has the buffer.
    [[nodiscard]] std::size_t giver() const { return buffer->usages[0] == nullptr ? 1 : 0; }
  };

  [[nodiscard]] State& state_of(std::size_t side, const Touch& touch) const {
    return *by_piece_.at(side).at(touch.piece);
  }

  /// Tells whether the touch finds something else than the side's replayed calls have left.
  static bool finds_new_content(const State& state, std::size_t side, const Touch& touch) {
    const Touch* latest = state.latest.at(side);
    if (latest == nullptr) return true;
    if (touch.previous == state.call.at(side)) return touch.is_upload;
    return !touch.before || touch.before != latest->after;
  }

  /// Gives the first side's next touch of a buffer that the second side is the first to take.
  [[nodiscard]] const Touch* first_touch_ahead(const State& state) const {
    for (const Step& step : steps_.subspan(sequence_.steps)) {
      const Touch* touch = step.calls[0] == nullptr
                               ? nullptr
                               : step.calls[0]->touch_of(state.buffer->usages[0]->piece);
      if (touch != nullptr) return touch;
    }
    return nullptr;
  }

  [[nodiscard]] bool is_known(const Step& step) const {
    return std::ranges::all_of(both_sides, [&](std::size_t side) {
      const auto has_content = [&](const Touch& touch) {
        const State& state = state_of(side, touch);
        if (side == state.giver()) return touch.before || !finds_new_content(state, side, touch);
        const Touch* ahead = state.version == none ? first_touch_ahead(state) : nullptr;
        return state.version != none || (ahead != nullptr ? ahead : &touch)->before.has_value();
      };
      return step.calls.at(side) == nullptr ||
             std::ranges::all_of(step.calls.at(side)->touches, has_content);
    });
  }

  /// What a side goes on with, in calls that are not replayed, matters as much as what it reads.
  void close(State& state) {
    for (const std::size_t side : both_sides) {
      const Touch* latest = state.latest.at(side);
      if (latest == nullptr || latest->next == none) continue;
      const Touch* next = sides_.at(side).timeline.calls[latest->next].touch_of(latest->piece);
      if (!next->is_upload) sequence_.versions[state.version].read_bytes.at(side) = UINT64_MAX;
    }
  }

  void open(State& state, std::size_t side, const Touch& touch) {
    Version version{state.buffer, touch.before.value_or(Data()), side, touch.is_unset};
    state.opener = &touch;
    state.is_new_to_second = true;
    const bool is_variable = std::ranges::any_of(state.buffer->usages, [](const Usage* usage) {
      return usage != nullptr && !usage->symbol.empty();
    });
    version.is_staging = is_variable && state.version != none;
    sequence_.versions.push_back(version);
    if (!version.is_staging) {
      if (state.version != none) close(state);
      state.version = sequence_.versions.size() - 1;
      return;
    }
    sequence_.versions[state.version].is_copied_to = true;
    Both<std::optional<Action>>& copy = sequence_.actions.emplace_back();
    for (const std::size_t each : both_sides) {
      if (state.buffer->usages.at(each) == nullptr) continue;
      copy.at(each) = Action{.from = sequence_.versions.size() - 1, .to = state.version};
      sequence_.versions.back().is_used.at(each) = true;
    }
  }

  void fill(const State& state, std::size_t side, std::uint8_t byte) {
    for (std::size_t i = step_start_; i < sequence_.actions.size(); ++i) {
      auto& [first, second] = sequence_.actions[i];
      if (!first || second || first->to != state.version || first->byte != byte ||
          first->from != none)
        continue;
      second = first;
      return;
    }
    sequence_.actions.emplace_back().at(side) = Action{.to = state.version, .byte = byte};
  }

  void meet_as_giver(State& state, std::size_t side, const Touch& touch) {
    state.filled.reset();
    if (state.opener == &touch || !touch.before || !finds_new_content(state, side, touch)) return;
    if (state.version != none && touch.has_transfer) state.filled = touch.before->only_byte();
    if (state.filled) return fill(state, side, *state.filled);
    open(state, side, touch);
  }

  /// The second side's own host has no say, apart from its fills, so this notes where that matters.
  void meet_as_taker(State& state, const Touch& touch) {
    if (state.version == none) {
      const Touch* ahead = first_touch_ahead(state);
      open(state, ahead == nullptr ? 1 : 0, ahead == nullptr ? touch : *ahead);
    }
    if (std::exchange(state.is_new_to_second, false)) return compare_contents(state, touch);
    if (!touch.is_upload || touch.previous != state.call[1]) {
      sequence_.is_second_exact = sequence_.is_second_exact && !finds_new_content(state, 1, touch);
      return;
    }
    const auto byte = touch.before ? touch.before->only_byte() : state.filled;
    if (byte) return fill(state, 1, *byte);
    sequence_.is_second_exact = false;
    if (!touch.before && state.latest[0] != nullptr && state.latest[0]->has_transfer) return;
    ask_about_upload(state, 1);
  }

  void ask_about_upload(const State& state, std::size_t side) {
    add_unique(remarks_.questions,
               fmt::format("Is it meant that only {}'s host changes {} between launches? Here both "
                           "sides get {}'s data.",
                           sides_.at(side).title, state.buffer->usages.at(side)->description,
                           sides_[0].title));
  }

  void compare_contents(const State& state, const Touch& own) {
    const Touch& given = *state.opener;
    if (&given == &own || (given.is_unset && own.is_unset)) return;
    if (state.latest[1] != nullptr && !own.has_transfer && !own.is_upload && given.is_upload &&
        !sides_[1].is_source)
      ask_about_upload(state, 0);
    if (given.is_unset || !own.before || given.before != own.before)
      sequence_.is_second_exact = false;
    if (given.is_unset && !own.is_unset && own.before) {
      // Only the second program has set it, so that content is the one that may matter.
      Version& version = sequence_.versions[state.version];
      version.start = *own.before;
      version.start_side = 1;
      version.is_unset = false;
      return;
    }
    if (!agrees_ || state.latest[1] == nullptr || !own.is_upload || !given.before || !own.before ||
        state.buffer->are_near(*given.before, *own.before))
      return;
    agrees_ = false;
    remarks_.questions.push_back(fmt::format(
        "Do the programs' hosts agree? After equal results so far, they go on with different data "
        "in {}. Here both get {}'s, so only the kernels are compared.",
        state.buffer->usages[1]->description, sides_[0].title));
  }

  void leave(State& state, std::size_t side, const Call& call, const Touch& touch) {
    state.latest.at(side) = &touch;
    state.call.at(side) = &call - sides_.at(side).timeline.calls.data();
    Version& version = sequence_.versions[state.version];
    version.is_used.at(side) = true;
    if (side == 0) {
      const bool only_reads = reading_roles_.contains(role_of(call, touch));
      state.has_writer = state.has_writer || !only_reads;
      version.is_passed_on = only_reads && state.has_writer;
    }
    version.end.at(side) = touch.after;
    version.read_bytes.at(side) = std::max(version.read_bytes.at(side), touch.read_bytes);
    const Touch* first = state.latest[0];
    if (side == 1 && first != nullptr && first->read_bytes > 0 && first->after && touch.after)
      agrees_ = agrees_ && state.buffer->are_near(*first->after, *touch.after);
  }

  void add(const Step& step) {
    step_start_ = sequence_.actions.size();
    const auto for_each_touch = [&](const auto& act) {
      for (const std::size_t side : both_sides) {
        if (step.calls.at(side) == nullptr) continue;
        for (const Touch& touch : step.calls.at(side)->touches)
          act(state_of(side, touch), side, touch);
      }
    };
    for_each_touch([&](State& state, std::size_t side, const Touch& touch) {
      side == state.giver() ? meet_as_giver(state, side, touch) : meet_as_taker(state, touch);
    });
    Both<std::optional<Action>>& actions = sequence_.actions.emplace_back();
    for (const std::size_t side : both_sides) {
      if (step.calls.at(side) != nullptr) actions.at(side) = Action{step.calls.at(side)->launch};
    }
    for_each_touch([&](State& state, std::size_t side, const Touch& touch) {
      leave(state, side, *step.calls.at(side), touch);
      Action& action = *actions.at(side);
      if (action.launch != nullptr) {
        action.versions[touch.piece] = state.version;
        if (!step.has_twins() || step.calls[0]->launch->block != step.calls[1]->launch->block)
          sequence_.versions[state.version].has_unlike_launches = true;
      } else {
        (action.from == none ? action.from : action.to) = state.version;
      }
    });
  }

  const Sides& sides_;
  std::span<const Step> steps_;
  Remarks& remarks_;
  /// The programs have had the same inputs so far, and have read the same results.
  bool agrees_;
  std::set<Role> reading_roles_;  ///< The roles are those of the first side.
  std::map<const SharedBuffer*, State> states_;
  Both<std::map<std::size_t, State*>> by_piece_;
  std::size_t step_start_ = 0;  ///< The present step's actions start at this index.
  Sequence sequence_;
};

}  // namespace

Sequence make_sequence(const Sides& sides, const BufferTwins& twins, std::span<const Step> steps,
                       Remarks& remarks) {
  return SequenceBuilder(sides, twins, steps, remarks).run();
}

}  // namespace twinkern::pairing
