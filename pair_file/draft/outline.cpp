#include "pair_file/draft/outline.hpp"

#include <fmt/core.h>

namespace twinkern::pair {
namespace {

using Kind = KernelParameter::Kind;

std::string short_name(const SourceKernel& kernel) {
  return kernel.name.substr(kernel.name.rfind(':') + 1);
}

/// Gives the first kernels of the two files whose names match. Equal names come first, and then
/// those of which one holds the other, such as "triad" and "triad_kernel".
ByLanguage<std::string> first_twins(const SourceScan& cuda, const SourceScan& opencl) {
  for (const bool exactly : {true, false}) {
    for (const SourceKernel& a : cuda.kernels) {
      for (const SourceKernel& b : opencl.kernels) {
        const std::string x = lower(short_name(a));
        const std::string y = lower(b.name);
        if (x == y ||
            (!exactly && (x.find(y) != std::string::npos || y.find(x) != std::string::npos)))
          return {{a.name, b.name}};
      }
    }
  }
  return {};
}

void choose_kernel(DraftKernel& drafted, const std::string& wanted, bool has_twin) {
  const std::vector<SourceKernel>& kernels = drafted.scan.kernels;
  const Strings names = names_in(kernels);
  const auto found = std::ranges::find_if(kernels, [&](const SourceKernel& each) {
    return each.name == wanted || short_name(each) == wanted;
  });
  if (found == kernels.end() && !wanted.empty())
    throw InputError(drafted.path.string() + ": " + unknown_name("kernel", wanted, names));
  if (found == kernels.end() && kernels.size() > 1 && has_twin)
    throw InputError(
        fmt::format("{} has the kernels {}; choose with --kernel CUDA_NAME,OPENCL_NAME",
                    drafted.path.string(), join(names, ", ")));
  drafted.kernel = found == kernels.end() ? kernels[0] : *found;
}

std::string free_name(const Outline& outline, std::string name) {
  if (!is_identifier(name)) name = fmt::format("arg{}", outline.args.size() + 1);
  while (std::ranges::count(outline.args, name, &DraftArg::name) > 0) name += '_';
  return name;
}

/// Finds the CUDA argument of the same name, or else the next of the same kind whose name no OpenCL
/// parameter has. Gives null where there is none.
DraftArg* find_twin(Outline& outline, const SourceParameter& parameter,
                    const SourceKernel& kernel) {
  for (const bool by_name : {true, false}) {
    for (DraftArg& arg : outline.args) {
      const std::optional<SourceParameter>& cuda = arg.parameters[Language::cuda];
      if (!cuda || arg.parameters[Language::opencl] || cuda->kind != parameter.kind) continue;
      const bool is_free =
          std::ranges::count(kernel.parameters, cuda->name, &SourceParameter::name) == 0;
      if (by_name ? cuda->name == parameter.name
                  : is_free && cuda->is_integer() == parameter.is_integer())
        return &arg;
    }
  }
  return nullptr;
}

void add_cuda(Outline& outline, DraftKernel& drafted) {
  for (const SourceParameter& parameter : drafted.kernel.parameters) {
    drafted.args.push_back(free_name(outline, parameter.name));
    outline.args.push_back({drafted.args.back(), {{parameter}}});
  }
  for (SourceParameter constant : drafted.scan.constants) {
    constant.is_const = true;
    outline.args.push_back({free_name(outline, constant.name), {{constant}}, constant.name});
  }
}

void add_opencl(Outline& outline, DraftKernel& drafted) {
  for (const SourceParameter& parameter : drafted.kernel.parameters) {
    DraftArg* arg = find_twin(outline, parameter, drafted.kernel);
    if (arg == nullptr)
      arg = &outline.args.emplace_back(DraftArg{free_name(outline, parameter.name)});
    arg->parameters[Language::opencl] = parameter;
    drafted.args.push_back(arg->name);
  }
}

}  // namespace

Outline outline_pair(const Strings& sources, const std::string& kernel) {
  Outline outline;
  for (const Path path : sources) {
    const std::string extension = lower(path.extension().string());
    const Language language =
        contains({".cl", ".clc", ".ocl"}, extension) ? Language::opencl : Language::cuda;
    SourceScan scan = scan_source(path, language);
    if (outline.kernels[language])
      throw InputError("init takes one CUDA file and one OpenCL file, whose name ends in .cl");
    if (scan.kernels.empty())
      throw InputError(fmt::format("{} defines no {} function", path.string(),
                                   language == Language::cuda ? "__global__" : "__kernel"));
    outline.kernels[language] = {path, std::move(scan), {}};
  }
  auto& cuda = outline.kernels[Language::cuda];
  auto& opencl = outline.kernels[Language::opencl];
  const Strings names = split(kernel, ',');
  if (names.size() > 2) throw InputError("--kernel: takes a name, or CUDA's and OpenCL's");
  ByLanguage<std::string> wanted{{trim(names.front()), trim(names.back())}};
  if (kernel.empty() && cuda && opencl) wanted = first_twins(cuda->scan, opencl->scan);
  if (cuda) {
    choose_kernel(*cuda, wanted[Language::cuda], opencl.has_value());
    add_cuda(outline, *cuda);
  }
  if (opencl) {
    choose_kernel(*opencl, wanted[Language::opencl], cuda.has_value());
    add_opencl(outline, *opencl);
  }
  return outline;
}

}  // namespace twinkern::pair
