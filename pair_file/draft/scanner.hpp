#pragma once

#include <set>

#include "core/device/signature.hpp"
#include "core/system/files.hpp"

// The scanner reads kernels' signatures from source text. It needs no compiler, and so takes
// templates and macros that only a build would define. A run compares the result with the compiled
// code.
namespace twinkern::pair {

struct SourceParameter {
  KernelParameter::Kind kind = KernelParameter::Kind::value;
  std::string name{};
  std::string declaration{};
  /// The type is spelled as in a pair file, and is empty where it is not known.
  std::string type{};
  bool is_const = false;
  std::size_t length = 1;                 ///< The length is more than 1 only for an array.
  std::vector<SourceParameter> fields{};  ///< Only a struct has fields.

  [[nodiscard]] bool is_integer() const { return type.starts_with('i') || type.starts_with('u'); }
};

struct SourceKernel {
  std::string name;
  std::string instance{};  ///< The instance is the name with a template's arguments.
  std::vector<SourceParameter> parameters{};
  std::size_t dimensions = 1;
};

struct SourceScan {
  std::vector<SourceKernel> kernels{};
  /// The host must set these `__constant__` variables of CUDA's.
  std::vector<SourceParameter> constants{};
  /// The source leaves it to the build to define these type names.
  std::set<std::string> open_types{};
  std::set<std::string> switched_types{};  ///< The meaning of these type names depends on #if.
  bool has_dynamic_shared = false;
};

/// Throws InputError where the file cannot be read.
SourceScan scan_source(const Path& path, Language language);

}  // namespace twinkern::pair
