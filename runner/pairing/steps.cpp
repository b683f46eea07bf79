#include "runner/pairing/steps.hpp"

#include <fmt/core.h>

#include <utility>

#include "core/util/errors.hpp"

namespace twinkern::pairing {
namespace {

using record::Id;

class Aligner {
 public:
  Aligner(const Sides& sides, const KernelTwins& twins) : sides_(sides), twins_(twins) {
    for (const std::size_t side : both_sides) {
      for (const Call& call : sides[side].timeline.calls)
        surplus_[twins_of(twins, side, call.kernel)] += side == 0 ? 1 : -1;
    }
  }

  Steps run(bool whole) {
    Steps steps;
    while (head(0) != nullptr || head(1) != nullptr) {
      const std::optional<Both<bool>> takes = choose(whole);
      if (!takes) break;
      Step& step = steps.emplace_back();
      for (const std::size_t side : both_sides) {
        if (!takes->at(side)) continue;
        step.calls.at(side) = head(side);
        surplus_[twins_of(twins_, side, head(side)->kernel)] -= side == 0 ? 1 : -1;
        ++done_.at(side);
      }
    }
    return steps;
  }

 private:
  [[nodiscard]] const Call* head(std::size_t side) const {
    const std::vector<Call>& calls = sides_.at(side).timeline.calls;
    return done_.at(side) < calls.size() ? &calls[done_.at(side)] : nullptr;
  }

  std::optional<Both<bool>> choose(bool whole) {
    if (sides_[1].timeline.calls.empty()) return Both<bool>{true, false};
    Both<std::size_t> twin{none, none};
    Both<bool> is_copy{};
    for (const std::size_t side : both_sides) {
      if (head(side) == nullptr) continue;
      twin.at(side) = twins_of(twins_, side, head(side)->kernel);
      is_copy.at(side) = head(side)->launch == nullptr;
      if (twin.at(side) == none && !is_copy.at(side)) return Both<bool>{side == 0, side == 1};
    }
    if (is_copy[0] || is_copy[1]) return is_copy;
    if (twin[0] == twin[1]) return Both<bool>{true, true};
    const bool has_more = twin[0] != none && surplus_[twin[0]] > 0;
    const bool has_fewer = twin[1] != none && surplus_[twin[1]] < 0;
    // Where the counts are equal, the programs only launch their kernels in another order.
    if (!whole && (has_more || has_fewer)) return std::nullopt;
    const bool takes_second = head(0) == nullptr || (has_fewer && !has_more);
    return Both<bool>{!takes_second, takes_second};
  }

  const Sides& sides_;
  const KernelTwins& twins_;
  Both<std::size_t> done_{};
  /// The first side has so many more launches left of these twins than the second.
  std::map<std::size_t, std::int64_t> surplus_;
};

class StepChooser {
 public:
  StepChooser(const Sides& sides, const KernelTwins& twins,
              const Both<std::set<std::size_t>>& paired, Remarks& remarks)
      : sides_(sides), twins_(twins), paired_(paired), remarks_(remarks) {}

  Steps run(const Steps& steps) {
    for (const std::size_t side : both_sides) find_needed_kernels(side);
    Steps chosen;
    Steps leading;
    bool is_open = false;
    for (const Step& step : steps) {
      if (is_main(step)) {
        is_open = can_replay(step);
        if (is_open) add_leading(leading, chosen);
        if (is_open) chosen.push_back(step);
        leading.clear();
      } else if (!is_open) {
        leading.push_back(step);
      } else if (is_needed(step) && can_replay(step)) {
        chosen.push_back(step);
      }
    }
    if (!chosen.empty()) return chosen;
    throw InputError(remarks_.left_out.empty()
                         ? "the recording has no data for these kernels; record again with --kernel"
                         : "no launch can be replayed: " + some_of(remarks_.left_out, 4));
  }

 private:
  [[nodiscard]] bool is_main(const Step& step) const {
    return std::ranges::any_of(both_sides, [&](std::size_t side) {
      return step.calls.at(side) != nullptr &&
             twins_of(twins_, side, step.calls.at(side)->kernel) != none;
    });
  }

  /// Fresh memory is often 0 already, so a kernel that clears it may seem to change nothing.
  static bool may_change(const Call& call, const std::set<std::size_t>& pieces) {
    return std::ranges::any_of(call.touches, [&](const Touch& touch) {
      return pieces.contains(touch.piece) &&
             (touch.is_unset || (touch.before && touch.after && touch.before != touch.after));
    });
  }

  /// A kernel without a twin is needed where it changes what a needed one takes.
  void find_needed_kernels(std::size_t side) {
    std::set<std::size_t>& live = live_.at(side);
    std::set<Id>& needed = needed_.at(side);
    for (std::size_t known = none; std::exchange(known, live.size()) != live.size();) {
      for (const Call& call : sides_.at(side).timeline.calls) {
        const bool is_twin = twins_of(twins_, side, call.kernel) != none;
        if (!is_twin &&
            (call.launch == nullptr || sides_.at(side).runs_only_twins || !may_change(call, live)))
          continue;
        needed.insert(call.kernel);
        for (const Touch& touch : call.touches) live.insert(touch.piece);
      }
    }
  }

  [[nodiscard]] bool is_needed(const Step& step) const {
    return std::ranges::any_of(both_sides, [&](std::size_t side) {
      const Call* call = step.calls.at(side);
      if (call == nullptr) return false;
      return call->launch == nullptr ? live_.at(side).contains(call->touches[1].piece)
                                     : needed_.at(side).contains(call->kernel);
    });
  }

  /// What makes the twins' inputs is left out, since both sides get those from the recording. What
  /// turns those inputs into one side's own is a part of that side's work.
  void add_leading(const Steps& leading, Steps& chosen) {
    const auto prepares = [&](const Step& step) {
      const std::size_t side = step.calls[0] == nullptr ? 1 : 0;
      const Call& call = *step.calls.at(side);
      const auto is_paired = [&](const Touch& touch) {
        return paired_.at(side).contains(touch.piece);
      };
      return call.launch != nullptr && !may_change(call, paired_.at(side)) &&
             std::ranges::any_of(call.touches, is_paired);
    };
    for (const Step& step : leading) {
      if (is_needed(step) && prepares(step) && can_replay(step)) chosen.push_back(step);
    }
  }

  /// The second side needs no data of its own where it has a twin.
  bool can_replay(const Step& step) {
    for (const std::size_t side : both_sides) {
      const Call* call = step.calls.at(side);
      if (call == nullptr) continue;
      std::string obstacle = call->launch == nullptr ? "" : call->launch->obstacle;
      if (obstacle.empty() && side == 0 && !call->is_stored) return false;
      if (call->launch == nullptr) continue;
      if (obstacle.empty()) obstacle = sides_.at(side).code->take(call->launch->kernel);
      if (obstacle.empty()) continue;
      if (named_.insert({side, call->kernel}).second)
        remarks_.left_out.push_back(fmt::format("launch {} of {}, since {}", call->launch->ordinal,
                                                sides_.at(side).kernel_title(call->kernel),
                                                obstacle));
      return false;
    }
    return true;
  }

  const Sides& sides_;
  const KernelTwins& twins_;
  const Both<std::set<std::size_t>>& paired_;
  Remarks& remarks_;
  Both<std::set<std::size_t>> live_;
  Both<std::set<Id>> needed_;
  std::set<std::pair<std::size_t, Id>> named_;
};

}  // namespace

std::size_t twins_of(const KernelTwins& twins, std::size_t side, Id kernel) {
  const auto found = std::ranges::find(twins, kernel, [&](const std::pair<Id, Id>& each) {
    return side == 0 ? each.first : each.second;
  });
  return kernel == 0 || found == twins.end() ? none : found - twins.begin();
}

Steps align_calls(const Sides& sides, const KernelTwins& twins, bool whole) {
  return Aligner(sides, twins).run(whole);
}

bool are_wholly_stored(const Sides& sides, const KernelTwins& twins) {
  return std::ranges::all_of(both_sides, [&](std::size_t side) {
    return std::ranges::all_of(sides.at(side).timeline.calls, [&](const Call& call) {
      return call.is_stored || twins_of(twins, side, call.kernel) == none;
    });
  });
}

Steps choose_steps(const Sides& sides, const KernelTwins& twins, const Steps& steps,
                   const Both<std::set<std::size_t>>& paired, Remarks& remarks) {
  return StepChooser(sides, twins, paired, remarks).run(steps);
}

}  // namespace twinkern::pairing
