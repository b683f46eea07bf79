#pragma once

#include "ptx_tools/ir/scopes.hpp"

// From a parsed module to routines. Left out are comments, debug information, braces, declarations
// of registers, and labels that nothing jumps to.
namespace twinkern::ptx {

Globals globals_of(const Module& module);

/// The function must have a body.
Routine lower_function(const Module& module, const Globals& globals, const Function& function);

/// All that stands outside the functions: directives, a line for each variable, and a line for
/// each prototype of a function that is defined elsewhere.
Routine lower_outside(const Module& module, const Globals& globals);

}  // namespace twinkern::ptx
