#pragma once

#include <set>

#include "core/device/signature.hpp"
#include "core/system/files.hpp"

// Reads kernels' signatures from source text. It needs no compiler, and so takes templates and
// macros that only a build would define; a run checks the result against the compiled code.
namespace twinkern::pair {

struct SourceParameter {
  KernelParameter::Kind kind = KernelParameter::Kind::value;
  std::string name{};
  std::string declaration{};
  std::string type{};  ///< as a pair file writes it; empty where it is not known
  bool is_const = false;
  std::size_t length = 1;                 ///< of an array in a struct
  std::vector<SourceParameter> fields{};  ///< of a struct

  [[nodiscard]] bool is_integer() const { return type.starts_with('i') || type.starts_with('u'); }
};

struct SourceKernel {
  std::string name;
  std::string instance{};  ///< with a template's arguments
  std::vector<SourceParameter> parameters{};
  std::size_t dimensions = 1;
};

struct SourceScan {
  std::vector<SourceKernel> kernels{};
  std::vector<SourceParameter>
      constants{};                         ///< CUDA's __constant__ variables that the host must set
  std::set<std::string> open_types{};      ///< names that the build is left to define
  std::set<std::string> switched_types{};  ///< names whose meaning hangs on #if
  bool has_dynamic_shared = false;
};

/// Throws InputError where the file cannot be read.
SourceScan scan_source(const Path& path, Language language);

}  // namespace twinkern::pair
