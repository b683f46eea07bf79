#pragma once

#include "core/util/errors.hpp"

namespace twinkern {

/// Callers decide by these facts about a refusal, and never by the words of its message.
struct RefusalFacts {
  /// The log has an error in the lines that twinkern appends to find the kernels by name.
  bool blames_kernel_name = false;
  /// The message already includes `architectures_on_offer`.
  bool lists_architectures = false;
  /// A header that was not found, and that kernels may need, was taken to be empty.
  bool lacks_header = false;
  /// The device code compiles, but has no kernel without the host code that does not.
  bool blames_host_code = false;
};

/// A compiler ran, and refused the source or an option.
struct CompilerRefusal : CompileError {
  CompilerRefusal(const std::string& message, RefusalFacts known)
      : CompileError(message), facts(known) {}
  RefusalFacts facts;
};

/// Every fact is false for an error that is no CompilerRefusal.
RefusalFacts refusal_facts(const std::exception& error);

/// Throws the CompilerRefusal for the log that `compiler` wrote about `file`.
[[noreturn]] void throw_refusal(const std::string& compiler, const std::string& file,
                                const std::string& log);

}  // namespace twinkern
