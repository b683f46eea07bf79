#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/device/element_type.hpp"

namespace twinkern {

/// A KernelParameter is either reported by a compiler or declared by a user.
struct KernelParameter {
  enum class Kind : std::uint8_t { buffer, value, local, other };

  Kind kind = Kind::value;
  std::string name{};  ///< The name is empty where the compiler does not tell it.
  std::string type{};  ///< The type's text serves only for messages.
  std::optional<ElementType> element{};
  /// The size is that of a parameter by value, and is 0 where it is not known.
  std::size_t bytes = 0;
  std::string origin{};  ///< A declared parameter has an origin such as "pair.toml:12".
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
