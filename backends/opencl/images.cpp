#include "backends/opencl/images.hpp"

#include <fmt/core.h>

#include "backends/arguments.hpp"

namespace twinkern::opencl {
namespace {

constexpr std::array<std::size_t, 3> image_origin{};

cl_image_format format_of(const TextureLayout& layout) {
  constexpr std::array<cl_channel_type, 6> integers{CL_SIGNED_INT8,  CL_UNSIGNED_INT8,
                                                    CL_SIGNED_INT16, CL_UNSIGNED_INT16,
                                                    CL_SIGNED_INT32, CL_UNSIGNED_INT32};
  constexpr std::array<cl_channel_type, 4> normalised{CL_SNORM_INT8, CL_UNORM_INT8, CL_SNORM_INT16,
                                                      CL_UNORM_INT16};
  constexpr std::array<cl_channel_order, 3> orders{CL_R, CL_RG, CL_RGBA};
  const auto [number, lanes] = layout.texel;
  const auto index = static_cast<std::size_t>(number);
  cl_image_format format{orders.at(lanes / 2), CL_FLOAT};
  if (number == Number::f16) format.image_channel_data_type = CL_HALF_FLOAT;
  if (!is_real(number))
    format.image_channel_data_type =
        layout.has_normalised_values ? normalised.at(index) : integers.at(index);
  return format;
}

/// A linear image lies in `buffer`, and any other has memory of its own.
cl::Memory create_image(const cl::Context& context, const TextureLayout& layout, cl_mem buffer) {
  constexpr std::array<cl_mem_object_type, 3> types{CL_MEM_OBJECT_IMAGE1D, CL_MEM_OBJECT_IMAGE2D,
                                                    CL_MEM_OBJECT_IMAGE3D};
  std::vector<std::uint64_t> size = layout.size;
  size.resize(3);
  cl_image_desc shape{};
  shape.image_type = layout.is_linear ? cl_mem_object_type{CL_MEM_OBJECT_IMAGE1D_BUFFER}
                                      : types.at(layout.size.size() - 1);
  shape.image_width = size[0];
  shape.image_height = size[1];
  shape.image_depth = size[2];
  shape.buffer = buffer;
  const cl_image_format format = format_of(layout);
  cl_int status = CL_SUCCESS;
  cl::Memory image(
      clCreateImage(context(), layout.is_writable ? CL_MEM_READ_WRITE : CL_MEM_READ_ONLY, &format,
                    &shape, nullptr, &status),
      false);
  if (status != CL_SUCCESS)
    throw Unsupported(fmt::format("the device has no such image, of {} texels of {}: {}",
                                  format_dim({layout.side(0), layout.side(1), layout.side(2)}),
                                  layout.texel.name(), describe(status)));
  return image;
}

cl::Sampler create_sampler(const cl::Context& context, const Sampling& sampling) {
  constexpr std::array<cl_addressing_mode, 4> modes{CL_ADDRESS_CLAMP_TO_EDGE, CL_ADDRESS_CLAMP,
                                                    CL_ADDRESS_REPEAT, CL_ADDRESS_MIRRORED_REPEAT};
  cl_int status = CL_SUCCESS;
  cl::Sampler sampler(context, sampling.has_normalised_coordinates ? CL_TRUE : CL_FALSE,
                      modes.at(static_cast<std::size_t>(sampling.addressing)),
                      sampling.filter == Filter::linear ? CL_FILTER_LINEAR : CL_FILTER_NEAREST,
                      &status);
  if (status != CL_SUCCESS)
    throw Unsupported("the device has no such sampler: " + describe(status));
  return sampler;
}

}  // namespace

ClImage::ClImage(Queue& queue, const TextureLayout& layout)
    : ImageMemory(layout.bytes()),
      queue_(queue),
      size_{layout.side(0), layout.side(1), layout.side(2)},
      memory_(create_image(queue.get().getInfo<CL_QUEUE_CONTEXT>(), layout, nullptr)) {}

void ClImage::copy_from(const Buffer& source) {
  const auto [whole, offset] = dynamic_cast<const ClBuffer&>(source).place_in_whole();
  cl::Event* event = queue_.next_event();
  check(clEnqueueCopyBufferToImage(queue_.get()(), whole(), memory_(), offset, image_origin.data(),
                                   size_.data(), 0, nullptr,
                                   event != nullptr ? &(*event)() : nullptr),
        "copy a buffer to an image");
}

void ClImage::copy_to(const ClBuffer& buffer) const {
  const auto [whole, offset] = buffer.place_in_whole();
  cl::Event* event = queue_.next_event();
  check(clEnqueueCopyImageToBuffer(queue_.get()(), memory_(), whole(), image_origin.data(),
                                   size_.data(), offset, 0, nullptr,
                                   event != nullptr ? &(*event)() : nullptr),
        "copy an image to a buffer");
}

cl_int ImageArguments::set(cl::Kernel& kernel, cl_uint index, const Texture& texture) {
  const TextureLayout layout = layout_of(texture);
  const cl::Context context = kernel.getInfo<CL_KERNEL_CONTEXT>();
  if (layout.use == TextureLayout::Use::sampler)
    return kernel.setArg(index, samplers.emplace_back(create_sampler(context, layout.sampling)));
  images.push_back(
      layout.is_linear
          ? create_image(context, layout, dynamic_cast<ClBuffer&>(*texture.buffer).memory()())
          : dynamic_cast<ClImage&>(*texture.buffer).memory());
  return kernel.setArg(index, images.back());
}

}  // namespace twinkern::opencl
