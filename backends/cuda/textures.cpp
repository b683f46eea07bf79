#include "backends/cuda/textures.hpp"

#include <fmt/core.h>

#include "backends/arguments.hpp"

namespace twinkern::cuda {
namespace {

/// The types are written out and the symbols found on first use, since the functions of texture
/// references are deprecated, and a later driver may lack them.
template <class... Parameters>
CUresult call_driver(const char* symbol, Parameters... arguments) {
  return driver().library.get<CUresult(Parameters...)>(symbol)(arguments...);
}

CUarray_format format_of(Number number) {
  constexpr std::array integers{CU_AD_FORMAT_SIGNED_INT8,  CU_AD_FORMAT_UNSIGNED_INT8,
                                CU_AD_FORMAT_SIGNED_INT16, CU_AD_FORMAT_UNSIGNED_INT16,
                                CU_AD_FORMAT_SIGNED_INT32, CU_AD_FORMAT_UNSIGNED_INT32};
  if (is_real(number)) return number == Number::f16 ? CU_AD_FORMAT_HALF : CU_AD_FORMAT_FLOAT;
  return integers.at(static_cast<std::size_t>(number));
}

CUDA_TEXTURE_DESC reading_of(const TextureLayout& layout) {
  CUDA_TEXTURE_DESC reading{};
  if (!is_real(layout.texel.number) && !layout.has_normalised_values)
    reading.flags = CU_TRSF_READ_AS_INTEGER;
  // A fetch by index has no sampling.
  if (layout.is_linear) return reading;
  constexpr std::array modes{CU_TR_ADDRESS_MODE_CLAMP, CU_TR_ADDRESS_MODE_BORDER,
                             CU_TR_ADDRESS_MODE_WRAP, CU_TR_ADDRESS_MODE_MIRROR};
  const Sampling& sampling = layout.sampling;
  std::ranges::fill(reading.addressMode, modes.at(static_cast<std::size_t>(sampling.addressing)));
  if (sampling.filter == Filter::linear) reading.filterMode = CU_TR_FILTER_MODE_LINEAR;
  if (sampling.has_normalised_coordinates) reading.flags |= CU_TRSF_NORMALIZED_COORDINATES;
  return reading;
}

CUDA_RESOURCE_DESC resource_of(Buffer& memory, const TextureLayout& layout) {
  CUDA_RESOURCE_DESC resource{};
  if (layout.is_linear) {
    resource.resType = CU_RESOURCE_TYPE_LINEAR;
    resource.res.linear = {dynamic_cast<CudaBuffer&>(memory).address(),
                           format_of(layout.texel.number),
                           static_cast<unsigned>(layout.texel.lanes), layout.bytes()};
  } else {
    resource.resType = CU_RESOURCE_TYPE_ARRAY;
    resource.res.array.hArray = dynamic_cast<CudaArray&>(memory).array();
  }
  return resource;
}

/// The driver calls a size or an alignment beyond the card's limits an invalid value.
void check_texture(CUresult result, const TextureLayout& layout) {
  if (result == CUDA_ERROR_INVALID_VALUE || result == CUDA_ERROR_OUT_OF_MEMORY)
    throw Unsupported(fmt::format("the card has no texture of {} texels of {}{}: {}",
                                  format_dim({layout.side(0), layout.side(1), layout.side(2)}),
                                  layout.texel.name(), layout.is_linear ? " at such an offset" : "",
                                  cuda::describe(result)));
  check(result, "create a texture");
}

}  // namespace

CudaArray::CudaArray(Queue& queue, const TextureLayout& layout)
    : ImageMemory(layout.bytes()), queue_(queue), layout_(layout) {
  // A side of 0 tells the driver that the array has no such dimension.
  std::vector<std::uint64_t> size = layout.size;
  size.resize(3);
  const CUDA_ARRAY3D_DESCRIPTOR shape{
      size[0],
      size[1],
      size[2],
      format_of(layout.texel.number),
      static_cast<unsigned>(layout.texel.lanes),
      layout.is_writable ? static_cast<unsigned>(CUDA_ARRAY3D_SURFACE_LDST) : 0U};
  queue.make_current();
  check_texture(call_driver("cuArray3DCreate_v2", &array_, &shape), layout);
}

// NOLINTNEXTLINE(bugprone-exception-escape): the driver has started
CudaArray::~CudaArray() {
  driver().synchronize(queue_.stream());
  call_driver("cuArrayDestroy", array_);
}

void CudaArray::enqueue_copy(const CudaBuffer& buffer, bool is_to_array) const {
  // NOLINTNEXTLINE(bugprone-invalid-enum-default-initialization): both types are set below
  CUDA_MEMCPY3D copy{};
  copy.srcMemoryType = is_to_array ? CU_MEMORYTYPE_DEVICE : CU_MEMORYTYPE_ARRAY;
  copy.dstMemoryType = is_to_array ? CU_MEMORYTYPE_ARRAY : CU_MEMORYTYPE_DEVICE;
  (is_to_array ? copy.srcDevice : copy.dstDevice) = buffer.address();
  (is_to_array ? copy.dstArray : copy.srcArray) = array_;
  copy.WidthInBytes = copy.srcPitch = copy.dstPitch = layout_.side(0) * layout_.texel_bytes();
  copy.Height = copy.srcHeight = copy.dstHeight = layout_.side(1);
  copy.Depth = layout_.side(2);
  queue_.record_event();
  check(call_driver("cuMemcpy3DAsync_v2", &copy, queue_.stream()), "copy an array");
  queue_.record_event();
}

void CudaArray::copy_from(const Buffer& source) {
  enqueue_copy(dynamic_cast<const CudaBuffer&>(source), true);
}

void CudaArray::copy_to(const CudaBuffer& buffer) const { enqueue_copy(buffer, false); }

std::shared_ptr<CUtexObject> texture_object(Queue& queue, const Texture& texture) {
  const TextureLayout layout = layout_of(texture);
  const CUDA_RESOURCE_DESC resource = resource_of(*texture.buffer, layout);
  const CUDA_TEXTURE_DESC reading = reading_of(layout);
  const bool is_surface = layout.use == TextureLayout::Use::surface;
  queue.make_current();
  CUtexObject object = 0;
  check_texture(is_surface ? call_driver("cuSurfObjectCreate", &object, &resource)
                           : driver().create_texture(&object, &resource, &reading, nullptr),
                layout);
  return {new CUtexObject(object), [&queue, is_surface](const CUtexObject* made) {
            // A kernel that uses the object may still be running.
            driver().synchronize(queue.stream());
            is_surface ? call_driver("cuSurfObjectDestroy", *made)
                       : driver().destroy_texture(*made);
            delete made;
          }};
}

void TextureReferences::bind(const Texture& texture) {
  const TextureLayout& layout = *texture.layout;
  const void* memory = layout.is_linear ? texture.buffer->native() : texture.buffer;
  auto& [bound_memory, bound_layout] = bound_[layout.symbol];
  if (bound_memory == memory && bound_layout == layout) return;
  bound_memory = nullptr;
  queue_.make_current();
  CUtexref reference = nullptr;
  const CUresult found =
      call_driver("cuModuleGetTexRef", &reference, module_, layout.symbol.c_str());
  if (found == CUDA_ERROR_NOT_FOUND)
    throw CompileError("there is no texture reference " + layout.symbol);
  check(found, "find a texture reference");
  const auto set = [&](const char* symbol, auto... values) {
    check_texture(call_driver(symbol, reference, values...), layout);
  };
  const CUDA_RESOURCE_DESC resource = resource_of(*texture.buffer, layout);
  const CUDA_TEXTURE_DESC reading = reading_of(layout);
  set("cuTexRefSetFormat", format_of(layout.texel.number), static_cast<int>(layout.texel.lanes));
  set("cuTexRefSetFlags", reading.flags);
  set("cuTexRefSetFilterMode", reading.filterMode);
  if (layout.is_linear) {
    std::size_t offset = 0;
    const CUresult result =
        call_driver("cuTexRefSetAddress_v2", &offset, reference, resource.res.linear.devPtr,
                    resource.res.linear.sizeInBytes);
    // The driver binds a misaligned address by rounding it down, which the kernel would not know.
    check_texture(offset == 0 ? result : CUDA_ERROR_INVALID_VALUE, layout);
  } else {
    for (int axis = 0; axis < std::ssize(layout.size); ++axis)
      set("cuTexRefSetAddressMode", axis, reading.addressMode[0]);
    set("cuTexRefSetArray", resource.res.array.hArray, unsigned{CU_TRSA_OVERRIDE_FORMAT});
  }
  bound_memory = memory;
  bound_layout = layout;
}

}  // namespace twinkern::cuda
