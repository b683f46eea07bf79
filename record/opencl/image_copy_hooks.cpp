#include "record/opencl/copies.hpp"

using namespace twinkern::record::opencl;
using enum twinkern::record::Direction;

cl_int clEnqueueReadImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_read,
                          const size_t* origin, const size_t* region, size_t row_pitch,
                          size_t slice_pitch, void* ptr, cl_uint num_events_in_wait_list,
                          const cl_event* event_wait_list, cl_event* event) {
  return run_copy(
      {from_device, {image}, {}, 0, region}, {num_events_in_wait_list, event_wait_list}, [&] {
        return TK_NEXT(clEnqueueReadImage)(command_queue, image, blocking_read, origin, region,
                                           row_pitch, slice_pitch, ptr, num_events_in_wait_list,
                                           event_wait_list, event);
      });
}

cl_int clEnqueueWriteImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_write,
                           const size_t* origin, const size_t* region, size_t input_row_pitch,
                           size_t input_slice_pitch, const void* ptr,
                           cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                           cl_event* event) {
  return run_copy(
      {to_device, {}, {image}, 0, region}, {num_events_in_wait_list, event_wait_list}, [&] {
        return TK_NEXT(clEnqueueWriteImage)(command_queue, image, blocking_write, origin, region,
                                            input_row_pitch, input_slice_pitch, ptr,
                                            num_events_in_wait_list, event_wait_list, event);
      });
}

cl_int clEnqueueFillImage(cl_command_queue command_queue, cl_mem image, const void* fill_color,
                          const size_t* origin, const size_t* region,
                          cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                          cl_event* event) {
  return run_copy({fill, {}, {image}, 0, region}, {num_events_in_wait_list, event_wait_list}, [&] {
    return TK_NEXT(clEnqueueFillImage)(command_queue, image, fill_color, origin, region,
                                       num_events_in_wait_list, event_wait_list, event);
  });
}

cl_int clEnqueueCopyImage(cl_command_queue command_queue, cl_mem src_image, cl_mem dst_image,
                          const size_t* src_origin, const size_t* dst_origin, const size_t* region,
                          cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                          cl_event* event) {
  return run_copy({on_device, {src_image}, {dst_image}, 0, region},
                  {num_events_in_wait_list, event_wait_list}, [&] {
                    return TK_NEXT(clEnqueueCopyImage)(
                        command_queue, src_image, dst_image, src_origin, dst_origin, region,
                        num_events_in_wait_list, event_wait_list, event);
                  });
}

cl_int clEnqueueCopyImageToBuffer(cl_command_queue command_queue, cl_mem src_image,
                                  cl_mem dst_buffer, const size_t* src_origin, const size_t* region,
                                  size_t dst_offset, cl_uint num_events_in_wait_list,
                                  const cl_event* event_wait_list, cl_event* event) {
  return run_copy({on_device, {src_image}, {dst_buffer, dst_offset}, 0, region},
                  {num_events_in_wait_list, event_wait_list}, [&] {
                    return TK_NEXT(clEnqueueCopyImageToBuffer)(
                        command_queue, src_image, dst_buffer, src_origin, region, dst_offset,
                        num_events_in_wait_list, event_wait_list, event);
                  });
}

cl_int clEnqueueCopyBufferToImage(cl_command_queue command_queue, cl_mem src_buffer,
                                  cl_mem dst_image, size_t src_offset, const size_t* dst_origin,
                                  const size_t* region, cl_uint num_events_in_wait_list,
                                  const cl_event* event_wait_list, cl_event* event) {
  return run_copy({on_device, {src_buffer, src_offset}, {dst_image}, 0, region},
                  {num_events_in_wait_list, event_wait_list}, [&] {
                    return TK_NEXT(clEnqueueCopyBufferToImage)(
                        command_queue, src_buffer, dst_image, src_offset, dst_origin, region,
                        num_events_in_wait_list, event_wait_list, event);
                  });
}

void* clEnqueueMapImage(cl_command_queue command_queue, cl_mem image, cl_bool blocking_map,
                        cl_map_flags map_flags, const size_t* origin, const size_t* region,
                        size_t* image_row_pitch, size_t* image_slice_pitch,
                        cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                        cl_event* event, cl_int* errcode_ret) {
  return run_map({from_device, {image}, {}, 0, region}, map_flags,
                 {num_events_in_wait_list, event_wait_list}, [&] {
                   return TK_NEXT(clEnqueueMapImage)(command_queue, image, blocking_map, map_flags,
                                                     origin, region, image_row_pitch,
                                                     image_slice_pitch, num_events_in_wait_list,
                                                     event_wait_list, event, errcode_ret);
                 });
}
