#pragma once

#include <stdexcept>

namespace twinkern {

/// Bad arguments or input: exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The device or machine cannot hold or do this: the case is skipped.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A kernel does not compile, or does not fit its launch: the case fails, the device stays usable.
/// Any other exception fails the case and also ends the worker, whose context may be ruined.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

}  // namespace twinkern
