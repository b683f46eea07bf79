#pragma once

#include "runner/pairing/sides/side.hpp"

namespace twinkern::pairing {

using KernelTwins = std::vector<std::pair<record::Id, record::Id>>;
/// Gives the index of the twins that the side's kernel is one of, or `none`.
std::size_t twins_of(const KernelTwins& twins, std::size_t side, record::Id kernel);

/// A Step has a call of each side, or of only one.
struct Step {
  Both<const Call*> calls{};

  [[nodiscard]] bool has_twins() const {
    return calls[0] != nullptr && calls[1] != nullptr && calls[0]->launch != nullptr;
  }
};
using Steps = std::vector<Step>;

/// Merges the sides' calls, so that the launches of twin kernels meet in order. Where one program
/// launches a twin more often, the steps end, unless they must be `whole`.
Steps align_calls(const Sides& sides, const KernelTwins& twins, bool whole);

/// Tells whether every launch of the twins is stored in both recordings.
bool are_wholly_stored(const Sides& sides, const KernelTwins& twins);

/// Gives the steps that a pair file replays. Those are the twins' launches that can be replayed,
/// and the other calls between them that change what the twins take. `paired` holds each side's
/// pieces that have a twin. Throws InputError where no launch is left.
Steps choose_steps(const Sides& sides, const KernelTwins& twins, const Steps& steps,
                   const Both<std::set<std::size_t>>& paired, Remarks& remarks);

}  // namespace twinkern::pairing
