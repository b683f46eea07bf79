#include "pair_file/run/step_arguments.hpp"

#include <fmt/core.h>

#include "pair_file/run/struct_layout.hpp"

namespace twinkern::pair {
namespace {

using ParameterKind = KernelParameter::Kind;

/// No device has a longer side, and the product of three stays below 2^64 with a texel's bytes.
constexpr std::uint64_t longest_texture_side = 1 << 19U;

void require_texel(const Arg& arg, const TextureLayout& texture) {
  const ElementType& texel = texture.texel;
  const auto refuse = [&](const std::string& why) {
    throw InputError(
        fmt::format("{}: '{}' has texels of {}, {}", arg.origin, arg.name, texel.name(), why));
  };
  if (bytes_of(texel.number) > 4 || texel.lanes == 3 || texel.lanes > 4)
    refuse("and a texel has 1, 2 or 4 numbers of up to 32 bits; give it a type");
  if (texture.has_normalised_values && (is_real(texel.number) || bytes_of(texel.number) > 2))
    refuse("and only integers of 8 or 16 bits can have normalised_values");
  if (!texture.is_linear && texture.sampling.filter == Filter::linear && !is_real(texel.number) &&
      !texture.has_normalised_values)
    refuse("and a linear filter takes reals, or normalised_values");
}

std::string opencl_type_of(const TextureLayout& texture) {
  if (texture.use == TextureLayout::Use::sampler) return "sampler_t";
  return (texture.use == TextureLayout::Use::surface ? "writable " : "") +
         (texture.is_linear ? "image1d_buffer_t" : fmt::format("image{}d_t", texture.size.size()));
}

}  // namespace

const Arg& StepArguments::behind(const Arg& arg) const {
  const auto found = layout_.swapped.find(&arg);
  return found == layout_.swapped.end() ? arg : *found->second;
}

Region StepArguments::region_of(const Arg& arg) const {
  const Arg& now = behind(arg);
  if (now.kind == Arg::Kind::null) return {};
  if (now.target.empty()) return {&now};
  Region region = region_of(layout_.file->arg(now.target));
  if (now.kind != Arg::Kind::within) return region;
  if (const std::optional<Expression>& offset = now.offset_bytes[side_.index])
    region.offset = offset->count(variables_, 0);
  if (const std::optional<Expression>& bytes = now.bytes[side_.index])
    region.bytes = bytes->count(variables_);
  region.view = &now;
  return region;
}

Slot& StepArguments::slot_of(const Arg& buffer) {
  std::vector<Slot>& slots = layout_.slots;
  if (const auto found = std::ranges::find(slots, &buffer, &Slot::arg); found != slots.end())
    return *found;
  return slots.emplace_back(make_slot(*layout_.file, side_, layout_.setup, buffer, variables_));
}

PackedValue StepArguments::pack(const Arg& arg) {
  const StructLayout placed = lay_out_struct(arg.fields[side_.index], side_.language(),
                                             layout_.setup.precision, variables_);
  PackedValue packed{Scalar(placed.bytes)};
  std::size_t index = 0;
  for (std::size_t i = 0; i < placed.members.size(); ++i) {
    const auto& [field, number, offset] = placed.members[i];
    index = i > 0 && placed.members[i - 1].field == field ? index + 1 : 0;
    if (field->kind == Field::Kind::pointer) {
      const Region& region = packed.pointers[offset] = region_of(layout_.file->arg(field->target));
      if (region.buffer != nullptr) slot_of(*region.buffer);
      continue;
    }
    if (index == 0) packed.spans.push_back({number, offset, 0});
    packed.spans.back().bytes += twinkern::bytes_of(number);
    const Expressions& given = field->value;
    if (given.size() == 1 || index < given.size())
      store_number(number, given[index % given.size()].argument(variables_, number),
                   &packed.bytes[offset]);
  }
  return packed;
}

void StepArguments::add_pointer(const Arg& arg, Step& step) {
  Launch& launch = step.launch;
  const Region& region = step.regions[launch.arguments.size()] = region_of(arg);
  launch.arguments.emplace_back(nullptr);
  if (region.buffer == nullptr) return;
  Slot& slot = slot_of(*region.buffer);
  const bool is_one_each = arg.kind == Arg::Kind::buffer && launch.dimensions == 1 &&
                           !launch.free_block &&
                           launch.grid == blocks_for({slot.count, 1, 1}, launch.block);
  slot.block_elements = is_one_each ? launch.block[0] : 0;
}

TextureLayout StepArguments::layout_of_texture(const Arg& arg, const Slot& slot) const {
  TextureLayout texture = arg.texture;
  texture.texel = arg.has_type ? arg.type[side_.index].in(layout_.setup.precision) : slot.type;
  if (!arg.has_type && slot.arg->is_struct)
    throw InputError(
        fmt::format("{}: '{}' lies over structs, so it needs a type", arg.origin, arg.name));
  require_texel(arg, texture);
  for (const Expression& side : arg.size) {
    if (texture.size.emplace_back(side.count(variables_)) > longest_texture_side)
      throw Unsupported(fmt::format("{} has a side of {} texels, which no device holds", arg.name,
                                    texture.size.back()));
  }
  // A texture and a surface over one buffer share their image, which must then suit both.
  texture.is_writable = std::ranges::any_of(layout_.file->args, [](const Arg& each) {
    return each.texture.use == TextureLayout::Use::surface;
  });
  if (side_.language() != Language::cuda) return texture;
  texture.symbol = arg.symbol;
  if (texture.is_linear && texture.use == TextureLayout::Use::surface)
    throw InputError(
        fmt::format("{}: '{}' is a surface, which needs a size in CUDA", arg.origin, arg.name));
  return texture;
}

KernelParameter StepArguments::add_texture(const Arg& named, Step& step) {
  const Arg& arg = behind(named);
  TextureLayout texture = arg.texture;
  if (arg.kind == Arg::Kind::texture) {
    Region& region = step.regions[step.launch.arguments.size()] = region_of(named);
    texture = layout_of_texture(arg, slot_of(*region.buffer));
    const std::uint64_t bytes = layout_.bytes_of(region);
    if (texture.is_linear)
      texture.size = {std::max<std::uint64_t>(bytes / texture.texel_bytes(), 1)};
    if (texture.bytes() > bytes)
      throw InputError(fmt::format("{}: '{}' takes {} bytes, and '{}' has {}", arg.origin, arg.name,
                                   texture.bytes(), arg.target, bytes));
    region.bytes = texture.bytes();
  }
  step.launch.arguments.emplace_back(
      Texture{.layout = std::make_shared<const TextureLayout>(texture)});
  if (side_.language() == Language::opencl)
    return {ParameterKind::other, named.name, opencl_type_of(texture), {}, 0, named.origin};
  return {
      ParameterKind::value,
      named.name,
      texture.use == TextureLayout::Use::surface ? "cudaSurfaceObject_t" : "cudaTextureObject_t",
      ElementType{Number::u64},
      sizeof(std::uint64_t),
      named.origin};
}

void StepArguments::add(const Arg& arg, const LaunchLine& line, Step& step, Signature& declared) {
  using enum Arg::Kind;
  const bool is_cuda = side_.language() == Language::cuda;
  const bool is_parameter =
      !is_cuda || (arg.symbol.empty() && arg.kind != local && arg.kind != sampler);
  const ElementType type = arg.type[side_.index].in(layout_.setup.precision);
  KernelParameter parameter{ParameterKind::buffer, arg.name, type.name(), type, 0, arg.origin};
  if (!arg.has_type) {
    parameter.element.reset();
    parameter.type = arg.is_struct ? "structs" : "any type";
  }
  std::vector<Argument>& arguments = step.launch.arguments;
  if (arg.kind == texture || (arg.kind == sampler && is_parameter)) {
    parameter = add_texture(arg, step);
  } else if (arg.kind == local) {
    parameter.kind = ParameterKind::local;
    if (!line.shared_bytes)
      arguments.emplace_back(
          SharedBytes{count_of(arg, side_, variables_).value_or(0) *
                      element_bytes_of(arg, side_, layout_.setup.precision, variables_)});
  } else if (is_parameter && arg.kind == value) {
    const PackedValue& packed = step.values[arguments.size()] = pack(arg);
    arguments.emplace_back(packed.bytes);
    parameter.kind = ParameterKind::value;
    parameter.bytes = packed.bytes.size();
  } else if (is_parameter) {
    add_pointer(arg, step);
  }
  if (is_parameter) declared.parameters.push_back(parameter);
}

}  // namespace twinkern::pair
