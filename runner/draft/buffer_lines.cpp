#include <algorithm>

#include "runner/draft/arg_lines.hpp"
#include "runner/draft/struct_fields.hpp"

namespace twinkern::draft {
namespace {

using Pointers = std::vector<std::pair<Language, DraftParameter>>;

/// The fourth lane of a vector may only pad its twin's three.
std::size_t numbers_in(const TypeLayout& layout) {
  std::size_t numbers = 0;
  for (const Leaf& leaf : layout.leaves)
    numbers +=
        leaf.length * (layout.leaves.size() == 1 && leaf.type.lanes == 3 ? 4 : leaf.type.lanes);
  return numbers;
}

bool points_to_struct(const std::pair<Language, DraftParameter>& pointer) {
  const TypeLayout& layout = pointer.second.layout;
  const Leaf& first = layout.leaves.at(0);
  return layout.leaves.size() > 1 || layout.bytes != first.length * first.type.bytes(pointer.first);
}

/// A pointer to void or to a union is given the type of its twin, or else bytes.
Pointers with_known_layouts(const DraftArg& arg) {
  constexpr std::size_t bytes_for_void = 16;
  Pointers pointers = parameters_of(arg);
  const auto known = std::ranges::find_if(
      pointers, [](const auto& each) { return !each.second.layout.leaves.empty(); });
  for (auto& [language, parameter] : pointers) {
    const std::vector<Leaf>& leaves = parameter.layout.leaves;
    if (const auto pointer = std::ranges::find_if(leaves, &Leaf::is_pointer);
        pointer != leaves.end()) {
      throw InputError(fmt::format(
          "`{}` points to {}, and a buffer of a pair file cannot hold pointers",
          parameter.declaration,
          pointer->name.empty() ? "pointers" : "a struct with the pointer " + pointer->name));
    }
    if (!leaves.empty()) continue;
    if (parameter.layout.bytes == 0 && known != pointers.end()) {
      parameter.layout = known->second.layout;
      parameter.in_f32 = known->second.in_f32;
    } else {
      const std::size_t bytes =
          parameter.layout.bytes > 0 ? parameter.layout.bytes : bytes_for_void;
      parameter.in_f32 = parameter.layout = {bytes, {{.type = {Number::u8}, .length = bytes}}};
    }
  }
  return pointers;
}

/// Where one side has `float*` and the other `float4*`, the first needs four elements for one.
std::size_t elements_for_twins(const Pointers& pointers, const TypeLayout& own) {
  std::size_t most = 0;
  for (const auto& each : pointers) most = std::max(most, numbers_in(each.second.layout));
  return most % numbers_in(own) == 0 ? most / numbers_in(own) : 1;
}

Strings fields_of_buffer(const DraftArg& arg, const Pointers& pointers, Language language,
                         const DraftParameter& parameter) {
  Strings texts;
  const bool is_plain = !points_to_struct({language, parameter});
  for (const DraftField& field : fields_of(parameter, language)) {
    if (field.type.empty()) {
      texts.push_back("padding = " + toml_expression(field.padding));
      continue;
    }
    const Leaf& leaf = field.leaf;
    std::string& text = texts.emplace_back(
        fmt::format("name = {}, type = {}", toml_string(leaf.name.empty() ? arg.name : leaf.name),
                    toml_string(field.type)));
    const std::size_t length =
        leaf.length * (is_plain ? elements_for_twins(pointers, parameter.layout) : 1);
    if (length > 1) text += fmt::format(", length = {}", length);
    if (leaf.is_bool) text += ", range = [0, 1]";
  }
  return texts;
}

std::string guess_count(const DraftArg& arg, const Outline& outline, const LaunchGuess& launch) {
  if (arg.first().length > 0) return std::to_string(arg.first().length);
  if (arg.first().kind == SourceParameter::Kind::local) {
    // CUDA's twin of a `__local` argument is often an array of fixed length.
    const SourceKernel& twin = outline.sides[0].kernel.compiled;
    const std::size_t length =
        twin.largest_shared_bytes / std::max<std::size_t>(arg.first().layout.bytes, 1);
    return length == 0 || twin.has_dynamic_shared ? "block" : fmt::format("max(block, {})", length);
  }
  const bool is_matrix =
      launch.has_matrices &&
      !is_indexed_without(outline.sides[0].kernel.body, arg.first().name, launch.sides[0]);
  return join(is_matrix ? Strings(2, launch.sides[0]) : launch.buffer_sides, " * ");
}

BufferUse use_by_kernels(const DraftArg& arg, const Outline& outline) {
  BufferUse use = BufferUse::read;
  for (const DraftSide& side : outline.sides) {
    const auto& parameter = arg.parameters[side.source->language()];
    // An output must be one that every side can write.
    if (!parameter || parameter->is_const || parameter->kind != SourceParameter::Kind::buffer)
      return BufferUse::read;
    use = std::max(use, use_of_buffer(side.kernel.body, parameter->name));
  }
  return use;
}

/// A buffer that is wrongly left out is still compared, wherever a kernel writes it.
bool is_likely_output(const DraftArg& arg, const Outline& outline) {
  const auto is_written = [&](const DraftArg& each) {
    return use_by_kernels(each, outline) == BufferUse::written;
  };
  return is_written(arg) || (use_by_kernels(arg, outline) == BufferUse::unclear &&
                             std::ranges::none_of(outline.args, is_written));
}

void write_contents(const Pointers& pointers, bool is_struct, DraftLines& lines) {
  lines.add("init = \"random\"", as_guess("or zeros, ones, iota, a number, or a .npy file"));
  const auto is_bool = [](const auto& each) { return each.second.layout.leaves[0].is_bool; };
  if (is_struct || is_real(pointers[0].second.layout.leaves[0].type.number)) return;
  lines.add(std::ranges::any_of(pointers, is_bool) ? "range = [0, 1]" : "range = [0, 99]");
}

}  // namespace

void write_buffer(const DraftArg& arg, const Outline& outline, const LaunchGuess& launch,
                  DraftLines& lines) {
  const Pointers pointers = with_known_layouts(arg);
  const bool is_struct = std::ranges::any_of(pointers, points_to_struct);
  const std::string count = guess_count(arg, outline, launch);
  Strings types;
  Strings counts;
  std::vector<Strings> fields;
  for (const auto& [language, parameter] : pointers) {
    std::size_t factor = 1;
    if (is_struct) {
      fields.push_back(fields_of_buffer(arg, pointers, language, parameter));
    } else {
      types.push_back(toml_string(type_of_leaf(parameter, 0)));
      factor = parameter.layout.leaves[0].length * elements_for_twins(pointers, parameter.layout);
    }
    counts.push_back(toml_expression(factor > 1 ? fmt::format("{} * {}", factor, count) : count));
  }
  const std::string& declaration = arg.first().declaration;
  if (is_struct) {
    write_fields(fields, declaration, lines);
  } else {
    write_by_language("type", types,
                      arg.first().layout.leaves.empty() ? as_guess(declaration) : declaration,
                      lines);
  }
  write_by_language("count", counts, arg.first().length > 0 ? "" : as_guess(""), lines);
  if (arg.first().kind == SourceParameter::Kind::local) return lines.add("local = true");
  write_contents(pointers, is_struct, lines);
  if (is_likely_output(arg, outline))
    lines.add("output = true", "if the kernels never read it, drop init");
}

}  // namespace twinkern::draft
