#pragma once

#include "ptx_tools/ir/scopes.hpp"

// Lowering turns a parsed module into routines. It leaves out comments, debug information, braces,
// declarations of registers, and labels that nothing jumps to.
namespace twinkern::ptx {

Globals globals_of(const Module& module);

/// The function must have a body.
Routine lower_function(const Module& module, const Globals& globals, const Function& function);

/// Lowers all that stands outside the functions: directives, a line for each variable, and a line
/// for each prototype of a function that is defined elsewhere.
Routine lower_outside(const Module& module, const Globals& globals);

}  // namespace twinkern::ptx
