#pragma once

#include <functional>
#include <string>

#include "runner/lab.hpp"
#include "runner/trial.hpp"

namespace twinkern {

using Activity = std::function<void(const std::string&)>;

/// Builds and verifies trials of one group in one worker. Those still live afterwards can be
/// sampled. A trial that takes the worker down fails alone: the others start again in a new one.
void prepare_trials(Lab& lab, const Trials& trials, const Activity& activity);

/// Prepares the trials, and times the live ones in interleaved rounds.
void run_sitting(Lab& lab, const Trials& trials, const Activity& activity);

enum class Outcome : std::uint8_t { done, case_ended, worker_lost };

/// Runs a step of one trial. Whatever goes wrong in the worker ends that trial, with the reason.
Outcome attempt(Trial& trial, const std::function<void()>& step);

}  // namespace twinkern
