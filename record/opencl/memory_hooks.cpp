#include <algorithm>
#include <cstdlib>
#include <memory>

#include "record/opencl/program_state.hpp"

using namespace twinkern::record::opencl;

namespace {

constexpr std::size_t most_texel_bytes = 16;

cl_mem note_memory(cl_mem memory, bool is_zeroed = false) {
  return after_making(
      memory, [&](ProgramState& state, cl_mem made) { state.memories.add(made, is_zeroed); });
}

bool is_processor(cl_device_id device) {
  return (query<cl_device_type>(TK_NEXT(clGetDeviceInfo), device, CL_DEVICE_TYPE) &
          CL_DEVICE_TYPE_CPU) != 0;
}

/// A CPU's fresh memory holds whatever the process has freed, such as copies of its environment,
/// which must not reach the recording. So it starts as zeros. `make` takes flags and a host
/// pointer.
cl_mem make_memory(cl_context context, cl_mem_flags flags, void* host_ptr, std::size_t most_bytes,
                   const auto& make) {
  const bool is_unset = host_ptr == nullptr && most_bytes > 0 &&
                        (flags & (CL_MEM_COPY_HOST_PTR | CL_MEM_USE_HOST_PTR)) == 0;
  if (is_unset && std::ranges::any_of(devices_of(context), is_processor)) {
    const std::unique_ptr<void, decltype(&std::free)> zeros(std::calloc(most_bytes, 1), std::free);
    if (cl_mem made = make(flags | CL_MEM_COPY_HOST_PTR, zeros.get()))
      return note_memory(made, true);
  }
  return note_memory(make(flags, host_ptr));
}

/// Gives 0 for an image that lies in other memory, or that OpenCL will refuse.
std::size_t most_bytes_of(const cl_image_desc* image) {
  if (image == nullptr || image->buffer != nullptr ||
      image->image_row_pitch + image->image_slice_pitch > 0)
    return 0;
  const cl_mem_object_type type = image->image_type;
  const bool is_line = type == CL_MEM_OBJECT_IMAGE1D || type == CL_MEM_OBJECT_IMAGE1D_ARRAY;
  const bool is_array = type == CL_MEM_OBJECT_IMAGE1D_ARRAY || type == CL_MEM_OBJECT_IMAGE2D_ARRAY;
  return most_texel_bytes * image->image_width * (is_line ? 1 : image->image_height) *
         (type == CL_MEM_OBJECT_IMAGE3D ? image->image_depth : 1) *
         (is_array ? image->image_array_size : 1);
}

cl_sampler note_sampler(cl_sampler sampler) {
  return after_making(
      sampler, [](ProgramState& state, cl_sampler made) { state.kernels.add_sampler(made); });
}

}  // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                      cl_int* errcode_ret) {
  return make_memory(context, flags, host_ptr, size, [&](cl_mem_flags used_flags, void* start) {
    return TK_NEXT(clCreateBuffer)(context, used_flags, size, start, errcode_ret);
  });
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* host_ptr,
                                    cl_int* errcode_ret) {
  return make_memory(context, flags, host_ptr, size, [&](cl_mem_flags used_flags, void* start) {
    return TK_NEXT(clCreateBufferWithProperties)(context, properties, used_flags, size, start,
                                                 errcode_ret);
  });
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void* buffer_create_info,
                         cl_int* errcode_ret) {
  return note_memory(TK_NEXT(clCreateSubBuffer)(buffer, flags, buffer_create_type,
                                                buffer_create_info, errcode_ret));
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* image_format,
                     const cl_image_desc* image_desc, void* host_ptr, cl_int* errcode_ret) {
  return make_memory(context, flags, host_ptr, most_bytes_of(image_desc),
                     [&](cl_mem_flags used_flags, void* start) {
                       return TK_NEXT(clCreateImage)(context, used_flags, image_format, image_desc,
                                                     start, errcode_ret);
                     });
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* image_format,
                                   const cl_image_desc* image_desc, void* host_ptr,
                                   cl_int* errcode_ret) {
  return make_memory(context, flags, host_ptr, most_bytes_of(image_desc),
                     [&](cl_mem_flags used_flags, void* start) {
                       return TK_NEXT(clCreateImageWithProperties)(context, properties, used_flags,
                                                                   image_format, image_desc, start,
                                                                   errcode_ret);
                     });
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch,
                       void* host_ptr, cl_int* errcode_ret) {
  return make_memory(context, flags, host_ptr,
                     image_row_pitch > 0 ? 0 : most_texel_bytes * image_width * image_height,
                     [&](cl_mem_flags used_flags, void* start) {
                       return TK_NEXT(clCreateImage2D)(context, used_flags, image_format,
                                                       image_width, image_height, image_row_pitch,
                                                       start, errcode_ret);
                     });
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* image_format,
                       size_t image_width, size_t image_height, size_t image_depth,
                       size_t image_row_pitch, size_t image_slice_pitch, void* host_ptr,
                       cl_int* errcode_ret) {
  return make_memory(context, flags, host_ptr,
                     image_row_pitch + image_slice_pitch > 0
                         ? 0
                         : most_texel_bytes * image_width * image_height * image_depth,
                     [&](cl_mem_flags used_flags, void* start) {
                       return TK_NEXT(clCreateImage3D)(
                           context, used_flags, image_format, image_width, image_height,
                           image_depth, image_row_pitch, image_slice_pitch, start, errcode_ret);
                     });
}

cl_int clGetMemObjectInfo(cl_mem memobj, cl_mem_info param_name, size_t param_value_size,
                          void* param_value, size_t* param_value_size_ret) {
  const cl_int status = TK_NEXT(clGetMemObjectInfo)(memobj, param_name, param_value_size,
                                                    param_value, param_value_size_ret);
  if (param_name != CL_MEM_FLAGS || param_value == nullptr) return status;
  return after_success(status, [&](ProgramState& state) {
    if (const View* view = state.memories.find(memobj); view != nullptr && view->is_zeroed)
      *static_cast<cl_mem_flags*>(param_value) &= ~cl_mem_flags{CL_MEM_COPY_HOST_PTR};
  });
}

cl_int clRetainMemObject(cl_mem memobj) { return retain_memory(memobj); }

cl_int clReleaseMemObject(cl_mem memobj) { return release_memory(memobj); }

cl_sampler clCreateSampler(cl_context context, cl_bool normalized_coords,
                           cl_addressing_mode addressing_mode, cl_filter_mode filter_mode,
                           cl_int* errcode_ret) {
  return note_sampler(TK_NEXT(clCreateSampler)(context, normalized_coords, addressing_mode,
                                               filter_mode, errcode_ret));
}

cl_sampler clCreateSamplerWithProperties(cl_context context,
                                         const cl_sampler_properties* sampler_properties,
                                         cl_int* errcode_ret) {
  return note_sampler(
      TK_NEXT(clCreateSamplerWithProperties)(context, sampler_properties, errcode_ret));
}
