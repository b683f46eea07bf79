#pragma once

#include "tests/emulator/oracle/inputs.hpp"

namespace twinkern::oracle {

/// A Batch is the indices of some forms that can share a module.
using Batch = std::vector<std::size_t>;

std::vector<Batch> batches_of(const std::vector<Form>& forms, const Batch& chosen);

/// Each kernel takes the addresses of the inputs, of the zeroed outputs and of the scratch memory,
/// and runs in blocks of one warp.
std::string module_of(const std::vector<Form>& forms, const Batch& batch);
std::string kernel_name(std::size_t form);

/// Gives the form's outputs. Throws whatever the emulator throws.
Cases emulate(const Form& form, Cases inputs);

}  // namespace twinkern::oracle
