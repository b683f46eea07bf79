#pragma once

#include "runner/compile/code_builder.hpp"

namespace twinkern {

/// The device must outlive the loader. The loader changes the rounding of PTX by rewriting it, and
/// leaves any other code to the device.
RoundingLoader rounding_loader(LoadableCode loadable, Program program, Device& device);

}  // namespace twinkern
