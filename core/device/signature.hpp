#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/device/element_type.hpp"

namespace twinkern {

/// A kernel's parameter, as its compiler reports it or as a user declares it.
struct KernelParameter {
  enum class Kind : std::uint8_t { buffer, value, local, other };

  Kind kind = Kind::value;
  std::string name{};  ///< empty where the compiler does not tell
  std::string type{};  ///< for messages
  std::optional<ElementType> element{};
  std::size_t bytes = 0;  ///< of a value; 0 where it is not known
  std::string origin{};   ///< of a declaration: "pair.toml:12"
};

struct Signature {
  std::string kernel;
  std::vector<KernelParameter> parameters{};
  std::string origin{};
};

/// Throws CompileError where a launch as declared would hand the kernel something else than it
/// takes. Signedness may differ, and a buffer of scalars may be read as vectors.
void require_fit(const Signature& declared, const Signature& compiled, Language language);

}  // namespace twinkern
