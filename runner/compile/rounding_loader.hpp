#pragma once

#include "runner/compile/code_builder.hpp"

namespace twinkern {

/// For a case's code on its device, which must outlive the loader. PTX is rewritten, and any other
/// code is left to the device.
RoundingLoader rounding_loader(LoadableCode loadable, Program program, Device& device);

}  // namespace twinkern
