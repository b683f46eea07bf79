#pragma once

#include "runner/compile/code_builder.hpp"

namespace twinkern {

/// The loader changes the rounding of PTX by rewriting it, and leaves any other code to the device.
/// It asks for the device each time, since the case may be in another context by then.
RoundingLoader rounding_loader(LoadableCode loadable, Program program,
                               std::function<Device&()> current_device);

}  // namespace twinkern
