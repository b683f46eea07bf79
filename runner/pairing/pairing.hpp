#pragma once

#include "core/util/observer.hpp"
#include "runner/pairing/request.hpp"

namespace twinkern {

/// Writes a pair file whose inputs are those of the first recording. Code and data go into a new
/// folder beside it. Throws InputError.
void pair_recordings(const PairingRequest& request, Observer& observer);

}  // namespace twinkern
