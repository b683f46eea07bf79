#include "runner/draft/outline.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "runner/draft/name_hints.hpp"

namespace twinkern::draft {
namespace {

using ParameterKind = SourceParameter::Kind;

std::string without_namespaces(const std::string& name) { return name.substr(name.rfind(':') + 1); }

/// Gives the first kernels of the two files whose names match. Equal names come first, and then
/// those of which one holds the other, such as "triad" and "triad_kernel".
Strings first_twins(const Strings& cuda, const Strings& opencl) {
  for (const bool exactly : {true, false}) {
    for (const std::string& a : cuda) {
      for (const std::string& b : opencl) {
        const std::string x = stem_of_name(without_namespaces(a));
        const std::string y = stem_of_name(b);
        if (x == y ||
            (!exactly && (x.find(y) != std::string::npos || y.find(x) != std::string::npos)))
          return {a, b};
      }
    }
  }
  return {"", ""};
}

/// Gives a name for each source, which is empty where any kernel will do.
Strings wanted_kernels(std::vector<DraftSource>& sources, const std::string& kernel) {
  if (kernel.empty() && sources.size() == 2)
    return first_twins(sources[0].kernel_names(), sources[1].kernel_names());
  // A comma may also stand between a template's arguments.
  const std::size_t comma = kernel.find(',', kernel.rfind('>') + 1);
  const std::string cuda = trim(kernel.substr(0, comma));
  const std::string opencl = comma == std::string::npos
                                 ? without_namespaces(without_template_arguments(cuda))
                                 : trim(kernel.substr(comma + 1));
  if (opencl.find(',') != std::string::npos)
    throw InputError("--kernel: takes a name, or CUDA's and OpenCL's");
  Strings names;
  for (const DraftSource& source : sources)
    names.push_back(source.language() == Language::cuda ? cuda : opencl);
  return names;
}

DraftSide choose_kernel(DraftSource& source, const std::string& wanted, bool has_twin) {
  Strings names = source.kernel_names();
  const std::string file = source.path();
  if (names.empty())
    throw InputError(fmt::format("{} defines no {} function", file,
                                 source.language() == Language::cuda ? "__global__" : "__kernel"));
  const std::string plain = without_template_arguments(wanted);
  auto found = std::ranges::find(names, plain);
  if (found == names.end()) found = std::ranges::find(names, plain, without_namespaces);
  const std::string arguments = wanted.substr(plain.size());
  // Only the compiler can tell whether a macro makes such a template.
  if (found == names.end() && !arguments.empty()) found = names.insert(found, plain);
  if (found == names.end() && !wanted.empty())
    throw InputError(file + ": " + unknown_name("kernel", wanted, names));
  if (found == names.end() && names.size() > 1 && has_twin)
    throw InputError(
        fmt::format("{} has the kernels {}; choose with --kernel CUDA_NAME,OPENCL_NAME", file,
                    some_of(names, 20)));
  if (found == names.end()) found = names.begin();
  DraftKernel kernel = source.kernel(*found + arguments);
  names.erase(found);
  return {&source, std::move(kernel), std::move(names)};
}

/// Turns the layout of a whole array into that of one element, and gives the array's length.
std::size_t to_first_element(TypeLayout& layout) {
  if (layout.leaves.empty()) return 1;
  std::size_t length = 1;
  if (layout.leaves[0].name.empty()) {
    length = std::exchange(layout.leaves[0].length, 1);
  } else {
    const std::size_t all = layout.leaves.size();
    std::erase_if(layout.leaves, [](const Leaf& leaf) { return !leaf.name.starts_with("[0]."); });
    for (Leaf& leaf : layout.leaves) leaf.name.erase(0, 4);
    length = all / std::max<std::size_t>(layout.leaves.size(), 1);
  }
  layout.bytes /= length;
  return length;
}

DraftParameter pointee_of_member(const DraftParameter& owner, std::size_t index) {
  const auto layout_of = [&](const TypeLayout& layout) {
    const Leaf& leaf = layout.leaves[index];
    if (!leaf.pointee || leaf.length > 1) {
      throw InputError(fmt::format(
          "`{}` has the pointer {}, and init follows only a single pointer to numbers of one type. "
          "Write the pair file by hand, or record the program",
          owner.declaration, leaf.name));
    }
    return TypeLayout{leaf.pointee->bytes(Language::cuda), {{.type = *leaf.pointee}}};
  };
  const std::string& path = owner.layout.leaves[index].name;
  return {{.kind = ParameterKind::buffer,
           .name = last_member_of(path),
           .declaration = owner.name + '.' + path,
           .layout = layout_of(owner.layout)},
          layout_of(owner.in_f32)};
}

void add_cuda_arg(Outline& outline, const DraftParameter& parameter, const std::string& symbol) {
  const std::size_t owner = outline.args.size();
  outline.args.push_back({outline.free_name(parameter.name), {{parameter}}, symbol});
  if (parameter.kind != ParameterKind::value) return;
  for (std::size_t i = 0; i < parameter.layout.leaves.size(); ++i) {
    if (!parameter.layout.leaves[i].is_pointer) continue;
    add_cuda_arg(outline, pointee_of_member(parameter, i), "");
    outline.args[owner].targets[parameter.layout.leaves[i].name] = outline.args.back().name;
    outline.args.back().is_pointee = true;
  }
}

void add_cuda(Outline& outline, DraftSide& side) {
  for (const DraftParameter& parameter : side.kernel.parameters) {
    side.args.push_back(outline.free_name(parameter.name));
    add_cuda_arg(outline, parameter, "");
  }
  for (DraftParameter constant : side.kernel.constants) {
    if (constant.kind == ParameterKind::buffer) {
      constant.length = to_first_element(constant.layout);
      to_first_element(constant.in_f32);
    }
    // OpenCL takes a pointer to the struct that is a variable in CUDA.
    for (const DraftParameter& twin : outline.sides.back().kernel.parameters) {
      if (twin.kind != ParameterKind::buffer || constant.length > 0 ||
          stem_of_name(twin.name) != stem_of_name(constant.name))
        continue;
      constant.kind = ParameterKind::buffer;
      constant.length = 1;
    }
    add_cuda_arg(outline, constant, constant.name);
  }
}

/// Gives 'f' for reals, 'i' for integers and 's' for a struct of both or for no layout.
char class_of_numbers(const DraftParameter& parameter) {
  const std::vector<Leaf>& leaves = parameter.layout.leaves;
  const auto reals =
      std::ranges::count_if(leaves, [](const Leaf& leaf) { return is_real(leaf.type.number); });
  if (leaves.empty() || (reals > 0 && reals < std::ssize(leaves))) return 's';
  return reals > 0 ? 'f' : 'i';
}

enum class PairBy : std::uint8_t { name, stem, order };

bool are_twins(const DraftParameter& cuda, const DraftParameter& opencl, PairBy rule) {
  if (cuda.kind != opencl.kind) return false;
  if (rule == PairBy::name) return cuda.name == opencl.name;
  if (rule == PairBy::stem) return stem_of_name(cuda.name) == stem_of_name(opencl.name);
  // A struct by value is no twin of a single number, whereas a buffer may be read as either.
  if (cuda.kind == ParameterKind::value &&
      (cuda.layout.leaves.size() > 1) != (opencl.layout.leaves.size() > 1))
    return false;
  const bool has_void =
      cuda.kind == ParameterKind::buffer && (cuda.layout.bytes == 0 || opencl.layout.bytes == 0);
  return has_void || class_of_numbers(cuda) == class_of_numbers(opencl);
}

void add_opencl(Outline& outline, DraftSide& side) {
  const std::vector<DraftParameter>& parameters = side.kernel.parameters;
  side.args.resize(parameters.size());
  for (const PairBy rule : {PairBy::name, PairBy::stem, PairBy::order}) {
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      for (DraftArg& arg : outline.args) {
        if (!side.args[i].empty() || arg.parameters[Language::opencl] ||
            !are_twins(arg.first(), parameters[i], rule) ||
            (rule == PairBy::order && arg.is_pointee))
          continue;
        arg.parameters[Language::opencl] = parameters[i];
        arg.is_paired_by_order = rule == PairBy::order;
        side.args[i] = arg.name;
      }
    }
  }
  for (std::size_t i = 0; i < parameters.size(); ++i) {
    if (!side.args[i].empty()) continue;
    side.args[i] = outline.free_name(parameters[i].name);
    outline.args.push_back({side.args[i], {{std::nullopt, parameters[i]}}});
  }
}

}  // namespace

const DraftParameter& DraftArg::first() const {
  for (const auto& parameter : parameters) {
    if (parameter) return *parameter;
  }
  throw std::logic_error("an argument of no kernel");
}

std::string Outline::free_name(std::string name) const {
  if (!is_identifier(name)) name = fmt::format("arg{}", args.size() + 1);
  while (std::ranges::count(args, name, &DraftArg::name) > 0) name += '_';
  return name;
}

std::string last_member_of(const std::string& path) { return path.substr(path.rfind('.') + 1); }

Outline outline_pair(std::vector<DraftSource>& sources, const std::string& kernel) {
  Outline outline;
  const Strings wanted = wanted_kernels(sources, kernel);
  for (std::size_t i = 0; i < sources.size(); ++i)
    outline.sides.push_back(choose_kernel(sources[i], wanted[i], sources.size() > 1));
  for (DraftSide& side : outline.sides)
    (side.source->language() == Language::cuda ? add_cuda : add_opencl)(outline, side);
  return outline;
}

}  // namespace twinkern::draft
