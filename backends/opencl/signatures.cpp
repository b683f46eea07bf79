#include "backends/opencl/signatures.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace twinkern::opencl {
namespace {

using Kind = KernelParameter::Kind;

std::string text_of(const std::string& answer) { return trim(split(answer, '\0')[0]); }

std::optional<KernelParameter> read_formal(const cl::Kernel& kernel, cl_uint index) {
  cl_int status = CL_SUCCESS;
  const auto space = kernel.getArgInfo<CL_KERNEL_ARG_ADDRESS_QUALIFIER>(index, &status);
  if (status != CL_SUCCESS) return std::nullopt;
  KernelParameter formal{Kind::buffer, text_of(kernel.getArgInfo<CL_KERNEL_ARG_NAME>(index)),
                         text_of(kernel.getArgInfo<CL_KERNEL_ARG_TYPE_NAME>(index))};
  if (space == CL_KERNEL_ARG_ADDRESS_LOCAL) formal.kind = Kind::local;
  if (space == CL_KERNEL_ARG_ADDRESS_PRIVATE) formal.kind = Kind::value;
  if (formal.type == "sampler_t" ||
      (formal.type.starts_with("image") && formal.type.ends_with("_t")))
    formal.kind = Kind::other;
  if (formal.type.starts_with("image") && formal.kind == Kind::other &&
      kernel.getArgInfo<CL_KERNEL_ARG_ACCESS_QUALIFIER>(index) != CL_KERNEL_ARG_ACCESS_READ_ONLY)
    formal.type = "writable " + formal.type;
  formal.element = element_type_in_source(formal.type);
  return formal;
}

Strings built_in_types() {
  Strings types;
  for (const std::string scalar :
       {"char", "uchar", "short", "ushort", "int", "uint", "long", "ulong", "float", "double"}) {
    for (const char* lanes : {"", "2", "3", "4", "8", "16"}) types.push_back(scalar + lanes);
  }
  return types;
}

/// A driver reports a typedef or a struct by its name alone. So empty kernels are compiled whose
/// required block is the type's size, or its index among the built-in types. Querying those blocks
/// gives the size and the element type without a launch.
void resolve_names(const std::vector<KernelParameter*>& formals, const cl::Device& device,
                   const Build& build) {
  const Strings known = built_in_types();
  std::string probes;
  for (std::size_t i = 0; i < formals.size(); ++i) {
    const std::string type = replace_all(formals[i]->type, "*", "");
    std::string place = "1";
    for (std::size_t k = 0; k < known.size(); ++k)
      place += fmt::format(" + {} * __builtin_types_compatible_p({}, {})", k + 1, type, known[k]);
    const std::string size = formals[i]->kind == Kind::value ? "sizeof(" + type + ')' : "1";
    for (const auto& [name, number] : {std::pair("place", place), {"size", size}}) {
      probes += fmt::format(
          "\n__kernel __attribute__((reqd_work_group_size({}, 1, 1))) void tk_{}{}(int unused) "
          "{{}}\n",
          number, name, i);
    }
  }
  cl::Program program;
  try {
    program = build(probes, false);
  } catch (const CompileError&) {
    return;  // The launch still validates each argument's size.
  }
  for (std::size_t i = 0; i < formals.size(); ++i) {
    const auto answer = [&](const char* name) {
      const cl::Kernel kernel(program, fmt::format("tk_{}{}", name, i).c_str());
      std::array<std::size_t, 3> block{};
      check(clGetKernelWorkGroupInfo(kernel(), device(), CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                     sizeof(block), block.data(), nullptr),
            "describe a kernel");
      return block[0];
    };
    if (formals[i]->kind == Kind::value) formals[i]->bytes = answer("size");
    if (const std::size_t place = answer("place"); place >= 2 && place < known.size() + 2)
      formals[i]->element = element_type_in_source(known[place - 2]);
  }
}

/// Gives each parameter its element type and each value its size, where they can be found.
void complete_types(std::vector<Signature>& signatures, const cl::Device& device,
                    const Build& build) {
  std::vector<KernelParameter*> unknown;
  for (Signature& signature : signatures) {
    for (KernelParameter& formal : signature.parameters) {
      if (formal.element && formal.kind == Kind::value)
        formal.bytes = formal.element->bytes(Language::opencl);
      if (!formal.element && formal.kind != Kind::other) unknown.push_back(&formal);
    }
  }
  if (!unknown.empty()) resolve_names(unknown, device, build);
}

}  // namespace

std::optional<std::vector<Signature>> read_signatures(const cl::Device& device,
                                                      const Build& build) {
  cl::Program program;
  try {
    program = build("", true);
  } catch (const CompileError&) {
    // With argument information, NVIDIA's driver can write PTX that it cannot read itself.
    return std::nullopt;
  }
  std::vector<cl::Kernel> kernels;
  if (program.createKernels(&kernels) != CL_SUCCESS) return std::nullopt;
  std::vector<Signature> signatures;
  for (const cl::Kernel& kernel : kernels) {
    Signature& signature =
        signatures.emplace_back(Signature{text_of(kernel.getInfo<CL_KERNEL_FUNCTION_NAME>())});
    for (cl_uint i = 0; i < kernel.getInfo<CL_KERNEL_NUM_ARGS>(); ++i) {
      const std::optional<KernelParameter> formal = read_formal(kernel, i);
      if (!formal) return std::nullopt;
      signature.parameters.push_back(*formal);
    }
  }
  complete_types(signatures, device, build);
  for (Signature& signature : signatures) {
    for (KernelParameter& formal : signature.parameters) {
      if (formal.kind == Kind::local) formal.type = "__local " + formal.type;
    }
  }
  return signatures;
}

}  // namespace twinkern::opencl
