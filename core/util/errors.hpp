#pragma once

#include <stdexcept>
#include <string>

namespace twinkern {

/// An argument or an input file is bad. The command ends with exit status 2.
struct InputError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The device or machine lacks the memory or a feature that a case needs. The case is skipped.
struct Unsupported : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A kernel does not compile, or does not fit its launch. The case fails, but the worker goes on,
/// whereas an exception of an unknown type ends the worker, whose context may be ruined.
struct CompileError : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// A program that twinkern started has run past its time limit, and was killed.
struct ProcessTimeout : std::runtime_error {
  using std::runtime_error::runtime_error;
};

/// The machine is at fault, as with a full disk: the command ends with exit status 2. It is no
/// runtime_error, so that no handler takes it for a limit of a kernel or a missing tool.
class MachineFault : public std::exception {
 public:
  explicit MachineFault(const std::string& message) : message_(message) {}
  [[nodiscard]] const char* what() const noexcept override { return message_.what(); }

 private:
  std::runtime_error message_;  ///< Unlike a string, a runtime_error is copied without throwing.
};

/// Calls `read`, and puts `origin` before the message of any InputError.
template <class Read>
auto with_origin(const std::string& origin, const Read& read) {
  try {
    return read();
  } catch (const InputError& error) {
    if (origin.empty()) throw;
    throw InputError(origin + ": " + error.what());
  }
}

}  // namespace twinkern
