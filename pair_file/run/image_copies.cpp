#include "pair_file/run/image_copies.hpp"

#include <fmt/core.h>

namespace twinkern::pair {

std::size_t ImageCopies::image_of(const Arg& buffer, Buffer& data, const TextureLayout& layout,
                                  Module& module) {
  const TextureLayout shape{.texel = layout.texel,
                            .size = layout.size,
                            .has_normalised_values = layout.has_normalised_values,
                            .is_writable = layout.is_writable};
  for (std::size_t i = 0; i < images_.size(); ++i) {
    if (images_[i].data == &data && images_[i].shape == shape) return i;
  }
  images_.push_back({&buffer, &data, shape, module.image(shape)});
  return images_.size() - 1;
}

void ImageCopies::require_one_writer(const Uses& uses, const std::string& kernel) const {
  for (const auto& [index, is_written] : uses.images) {
    const Arg* buffer = images_[index].buffer;
    if (is_written && std::ranges::count(uses.written, buffer) > 0)
      throw Unsupported(
          fmt::format("{} takes {} both as a pointer and as a surface, which are different memory",
                      kernel, buffer->name));
  }
}

void ImageCopies::mark_older(const Arg* buffer) {
  for (Copy& image : images_) {
    if (image.buffer == buffer && image.age == Age::same) image.age = Age::older;
  }
}

void ImageCopies::write_back(const Arg* buffer) {
  for (Copy& image : images_) {
    if (image.buffer != buffer || image.age != Age::newer) continue;
    image.data->copy_from(*image.memory);
    mark_older(buffer);
    image.age = Age::same;
  }
}

void ImageCopies::refill(const Arg& buffer) {
  for (Copy& image : images_) {
    if (image.buffer != &buffer) continue;
    image.memory->copy_from(*image.data);
    image.age = Age::same;
  }
}

void ImageCopies::prepare(const Uses& uses) {
  if (images_.empty()) return;
  for (const Arg* buffer : uses.read) write_back(buffer);
  for (const Arg* buffer : uses.written) write_back(buffer);
  for (const auto& [index, is_written] : uses.images) {
    Copy& image = images_[index];
    if (image.age != Age::newer) write_back(image.buffer);
    if (image.age != Age::older) continue;
    image.memory->copy_from(*image.data);
    image.age = Age::same;
  }
  for (const Arg* buffer : uses.written) {
    if (!unwritten_.contains(buffer)) mark_older(buffer);
  }
  for (const auto& [index, is_written] : uses.images) {
    if (is_written) images_[index].age = Age::newer;
  }
}

}  // namespace twinkern::pair
