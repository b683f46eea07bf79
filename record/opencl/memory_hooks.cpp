#include "record/opencl/program_state.hpp"

using namespace twinkern::record::opencl;

namespace {

cl_mem note_memory(cl_mem memory) {
  return after_making(memory, [](ProgramState& state, cl_mem made) { state.memories.add(made); });
}

cl_sampler note_sampler(cl_sampler sampler) {
  return after_making(
      sampler, [](ProgramState& state, cl_sampler made) { state.kernels.add_sampler(made); });
}

}  // namespace

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void* host_ptr,
                      cl_int* errcode_ret) {
  return note_memory(TK_NEXT(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret));
}

cl_mem clCreateBufferWithProperties(cl_context context, const cl_mem_properties* properties,
                                    cl_mem_flags flags, size_t size, void* host_ptr,
                                    cl_int* errcode_ret) {
  return note_memory(TK_NEXT(clCreateBufferWithProperties)(context, properties, flags, size,
                                                           host_ptr, errcode_ret));
}

cl_mem clCreateSubBuffer(cl_mem buffer, cl_mem_flags flags,
                         cl_buffer_create_type buffer_create_type, const void* buffer_create_info,
                         cl_int* errcode_ret) {
  return note_memory(TK_NEXT(clCreateSubBuffer)(buffer, flags, buffer_create_type,
                                                buffer_create_info, errcode_ret));
}

cl_mem clCreateImage(cl_context context, cl_mem_flags flags, const cl_image_format* image_format,
                     const cl_image_desc* image_desc, void* host_ptr, cl_int* errcode_ret) {
  return note_memory(
      TK_NEXT(clCreateImage)(context, flags, image_format, image_desc, host_ptr, errcode_ret));
}

cl_mem clCreateImageWithProperties(cl_context context, const cl_mem_properties* properties,
                                   cl_mem_flags flags, const cl_image_format* image_format,
                                   const cl_image_desc* image_desc, void* host_ptr,
                                   cl_int* errcode_ret) {
  return note_memory(TK_NEXT(clCreateImageWithProperties)(context, properties, flags, image_format,
                                                          image_desc, host_ptr, errcode_ret));
}

cl_mem clCreateImage2D(cl_context context, cl_mem_flags flags, const cl_image_format* image_format,
                       size_t image_width, size_t image_height, size_t image_row_pitch,
                       void* host_ptr, cl_int* errcode_ret) {
  return note_memory(TK_NEXT(clCreateImage2D)(context, flags, image_format, image_width,
                                              image_height, image_row_pitch, host_ptr,
                                              errcode_ret));
}

cl_mem clCreateImage3D(cl_context context, cl_mem_flags flags, const cl_image_format* image_format,
                       size_t image_width, size_t image_height, size_t image_depth,
                       size_t image_row_pitch, size_t image_slice_pitch, void* host_ptr,
                       cl_int* errcode_ret) {
  return note_memory(TK_NEXT(clCreateImage3D)(context, flags, image_format, image_width,
                                              image_height, image_depth, image_row_pitch,
                                              image_slice_pitch, host_ptr, errcode_ret));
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
