#pragma once

#include <functional>

#include "backends/libraries/libraries.hpp"
#include "backends/shared_library.hpp"

namespace twinkern {

/// Opens the first copy of cuBLAS, cuSPARSE or cuFFT that suits the driver and the card and for
/// which `start` makes a handle; `start` throws where it cannot. Copies come from TWINKERN_<NAME>,
/// or else from every toolkit. Throws Unsupported, with the reason against each copy.
SharedLibrary open_cuda_library(const std::string& name, const DeviceAccess& access,
                                const std::function<void(const SharedLibrary&)>& start);

}  // namespace twinkern
