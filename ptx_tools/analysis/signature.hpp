#pragma once

#include <array>
#include <optional>

#include "ptx_tools/parse/module.hpp"

namespace twinkern::ptx {

enum class Passing : std::uint8_t { buffer, value, shared, texture };

struct Passed {
  Passing kind = Passing::value;
  std::uint64_t bytes = 0;  ///< of a value, or of the shared memory
};

/// How a workload launches a kernel.
struct Call {
  std::string kernel;
  std::array<std::uint64_t, 3> block{1, 1, 1};
  std::vector<Passed> arguments{};
};

/// A kernel's parameter.
struct Parameter {
  std::string_view name;
  std::string_view type{};   ///< ".u64"; ".texref" and the like for what has no size
  std::string_view space{};  ///< that follows .ptr: ".global"
  bool is_pointer = false;   ///< marked .ptr
  std::uint64_t bytes = 0;
  std::uint32_t head_end = 0;  ///< where its qualifiers end in the text
};

/// Null where there is none with a body.
const Function* find_entry(const Module& module, std::string_view name);

std::vector<Parameter> parameters_of(const Module& module, const Function& entry);

/// Made for NVIDIA's OpenCL runtime, in which shared memory is passed as a parameter.
bool is_opencl(const Module& module);

/// Why the module's kernel cannot be called so, if it cannot.
std::optional<std::string> signature_fault(const Module& module, const Call& call);

}  // namespace twinkern::ptx
