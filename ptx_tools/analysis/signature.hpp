#pragma once

#include <array>
#include <optional>

#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

enum class ArgumentKind : std::uint8_t { buffer, value, shared, texture };

struct CallArgument {
  ArgumentKind kind = ArgumentKind::value;
  std::uint64_t bytes = 0;  ///< `bytes` is the size of a value, or of the shared memory.
};

/// A Call describes how a workload launches a kernel.
struct Call {
  std::string kernel;
  std::array<std::uint64_t, 3> block{1, 1, 1};
  std::vector<CallArgument> arguments{};
};

/// A Parameter's names point into the module's text.
struct Parameter {
  std::string_view name;
  /// The type is a word such as ".u64", or such as ".texref" for a parameter without a size.
  std::string_view type{};
  std::string_view space{};  ///< The space is the word after .ptr, such as ".global".
  bool is_pointer = false;   ///< A pointer is a parameter that is marked .ptr.
  std::uint64_t bytes = 0;
  std::uint32_t head_end = 0;  ///< The parameter's qualifiers end at this offset in the text.
};

/// Returns null where the module has no kernel of this name with a body.
const Function* find_entry(const Module& module, std::string_view name);

std::vector<Parameter> parameters_of(const Module& module, const Function& entry);

/// Returns whether the module is for NVIDIA's OpenCL, which passes shared memory as a parameter.
bool is_opencl(const Module& module);

/// Returns why the call does not fit the module's kernel, as "LINE: cause", or nothing if it fits.
std::optional<std::string> signature_fault(const Module& module, const Call& call);

}  // namespace twinkern::ptx
