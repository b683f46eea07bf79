#pragma once

#include <functional>

#include "backends/libraries/libraries.hpp"
#include "backends/shared_library.hpp"

// Which copy of cuBLAS, cuSPARSE or cuFFT is taken.
namespace twinkern {

/// Opens the first copy, in any toolkit or in TWINKERN_<NAME>, that suits the driver and the card
/// and for which `start` makes a handle. `start` throws where it cannot. Throws Unsupported, with
/// the reason against each copy.
SharedLibrary open_cuda_library(const std::string& name, const DeviceAccess& access,
                                const std::function<void(const SharedLibrary&)>& start);

}  // namespace twinkern
