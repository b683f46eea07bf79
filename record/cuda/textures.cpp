#include "record/cuda/textures.hpp"

#include <algorithm>

#include "record/format/elf_sections.hpp"

namespace twinkern::record::cuda {
namespace {

Addressing addressing_of(CUaddress_mode mode, bool has_normalised_coordinates) {
  if (mode == CU_TR_ADDRESS_MODE_BORDER) return Addressing::border;
  // CUDA wraps and mirrors only normalised coordinates, and clamps all others.
  if (mode == CU_TR_ADDRESS_MODE_CLAMP || !has_normalised_coordinates) return Addressing::clamp;
  return mode == CU_TR_ADDRESS_MODE_WRAP ? Addressing::wrap : Addressing::mirror;
}

/// Gives false where the sides are addressed in different ways, or the border is not 0.
bool set_sampling(Argument& texture, const CUDA_TEXTURE_DESC& given, std::size_t sides) {
  texture.texel.is_normalised = (given.flags & CU_TRSF_READ_AS_INTEGER) == 0 &&
                                texture.texel.channel != Channel::real &&
                                texture.texel.channel_bytes < 4;
  if (sides == 0) return true;
  const bool is_normalised = (given.flags & CU_TRSF_NORMALIZED_COORDINATES) != 0;
  texture.sampling = {addressing_of(given.addressMode[0], is_normalised),
                      given.filterMode == CU_TR_FILTER_MODE_LINEAR, is_normalised};
  return std::ranges::all_of(std::span(given.addressMode).first(sides),
                             [&](CUaddress_mode mode) {
                               return addressing_of(mode, is_normalised) ==
                                      texture.sampling.addressing;
                             }) &&
         std::ranges::count(given.borderColor, 0.0F) == 4;
}

}  // namespace

std::optional<Argument> Textures::describe(const CUDA_RESOURCE_DESC& resource) {
  Argument texture{ArgumentKind::texture};
  Place place;
  std::optional<Texel> texel;
  if (resource.resType == CU_RESOURCE_TYPE_ARRAY) {
    place.allocation = memory_.image_of(resource.res.array.hArray);
    if (place.allocation != 0) texel = memory_.allocation(place.allocation).texel;
  } else if (resource.resType == CU_RESOURCE_TYPE_LINEAR) {
    place = memory_.place_of(resource.res.linear.devPtr);
    texel = texel_of(resource.res.linear.format, resource.res.linear.numChannels);
    texture.extent = resource.res.linear.sizeInBytes;
  } else if (resource.resType == CU_RESOURCE_TYPE_PITCH2D) {
    const auto& rows = resource.res.pitch2D;
    texel = texel_of(rows.format, rows.numChannels);
    if (!texel) return std::nullopt;
    const std::uint64_t bytes = rows.width * rows.height * texel->channels * texel->channel_bytes;
    place.allocation = memory_.add_pitched_image(
        rows.devPtr, rows.pitchInBytes,
        {MemoryKind::image, bytes, "", {rows.width, rows.height}, *texel});
    pitched_.insert(place.allocation);
  }
  if (!texel || place.allocation == 0) return std::nullopt;
  texture.texel = *texel;
  texture.pointers = {{0, place}};
  return texture;
}

void Textures::add_texture(CUtexObject handle, const CUDA_RESOURCE_DESC& resource,
                           const CUDA_TEXTURE_DESC& sampling, bool has_view) {
  std::optional<Argument> texture = describe(resource);
  if (texture && !has_view &&
      set_sampling(*texture, sampling,
                   memory_.allocation(texture->pointers[0].place.allocation).size.size()))
    objects_[handle] = *texture;
}

void Textures::add_surface(CUsurfObject handle, const CUDA_RESOURCE_DESC& resource) {
  if (const std::optional<Argument> surface = describe(resource))
    (objects_[handle] = *surface).kind = ArgumentKind::surface;
}

void Textures::recognise(Argument& argument) {
  if (argument.bytes.size() != sizeof(CUtexObject)) return;
  const auto found = objects_.find(struct_at<CUtexObject>(argument.bytes, 0));
  if (found == objects_.end()) return;
  std::string bytes = std::move(argument.bytes);
  (argument = found->second).bytes = std::move(bytes);
  // The rows belong to another allocation, which anything may have changed.
  if (const Id image = argument.pointers[0].place.allocation; pitched_.contains(image))
    recorder_.before_unseen_change(image);
}

std::optional<Argument> Textures::of_reference(CUtexref reference, const std::string& name) {
  CUDA_RESOURCE_DESC resource{};
  CUDA_TEXTURE_DESC sampling{};
  auto& linear = resource.res.linear;
  if (driver().reference_array(&resource.res.array.hArray, reference) == CUDA_SUCCESS &&
      resource.res.array.hArray != nullptr) {
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
  } else if (int channels = 0;
             driver().reference_address(&linear.devPtr, reference) == CUDA_SUCCESS &&
             driver().reference_format(&linear.format, &channels, reference) == CUDA_SUCCESS) {
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    linear.numChannels = channels;
  } else {
    return std::nullopt;
  }
  for (int side = 0; side < 3; ++side)
    driver().reference_addressing(&sampling.addressMode[side], reference, side);
  driver().reference_filter(&sampling.filterMode, reference);
  driver().reference_flags(&sampling.flags, reference);
  std::optional<Argument> texture = describe(resource);
  if (!texture ||
      !set_sampling(*texture, sampling,
                    memory_.allocation(texture->pointers[0].place.allocation).size.size()))
    return std::nullopt;
  texture->name = name;
  return texture;
}

}  // namespace twinkern::record::cuda
