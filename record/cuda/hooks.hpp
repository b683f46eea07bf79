#pragma once

#include "record/cuda/session.hpp"

namespace twinkern::record::cuda {

/// A Hook says what the recorder does about one of the driver's functions. Each member may be
/// null, and takes CUPTI's struct of that function's parameters.
struct Hook {
  void (*before)(Session& session, const void* parameters) = nullptr;
  /// `after` follows only a call that succeeded, and is told how long that took.
  void (*after)(Session& session, const void* parameters, std::uint64_t nanoseconds) = nullptr;
  LaunchCall (*launch)(const void* parameters) = nullptr;
  bool follows_failure = false;  ///< `after` follows a call that failed too.
};

/// The names have no suffix for a version or for per-thread streams, since the forms of one
/// function that are still in use begin with the same parameters.
using Hooks = std::map<std::string, Hook>;

/// Gives a hook that calls `act(session, parameters)` before the function.
template <class Parameters, class Act>
Hook before_call(Act /*act*/) {
  return {.before = [](Session& session, const void* parameters) {
    Act()(session, *static_cast<const Parameters*>(parameters));
  }};
}

template <class Parameters, class Act>
Hook after_call(Act /*act*/) {
  return {.after = [](Session& session, const void* parameters, std::uint64_t /*nanoseconds*/) {
    Act()(session, *static_cast<const Parameters*>(parameters));
  }};
}

Hooks code_hooks();
Hooks memory_hooks();
Hooks copy_hooks();

}  // namespace twinkern::record::cuda
