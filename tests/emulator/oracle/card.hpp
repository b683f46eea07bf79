#pragma once

#include "tests/emulator/oracle/inputs.hpp"

namespace twinkern::oracle {

/// Runs the forms on the first CUDA GPU, and gives their outputs. A form that the driver refuses or
/// that faults has none, and is named on the standard error. The caller must not have used CUDA.
std::vector<Cases> run_on_card(const std::vector<Form>& forms);

}  // namespace twinkern::oracle
