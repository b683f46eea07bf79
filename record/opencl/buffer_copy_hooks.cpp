#include "record/opencl/copies.hpp"

using namespace twinkern::record::opencl;
using enum twinkern::record::Direction;

cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void* ptr, cl_uint num_events_in_wait_list,
                           const cl_event* event_wait_list, cl_event* event) {
  return run_copy(
      {from_device, {buffer, offset}, {}, size}, {num_events_in_wait_list, event_wait_list}, [&] {
        return TK_NEXT(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset, size, ptr,
                                            num_events_in_wait_list, event_wait_list, event);
      });
}

cl_int clEnqueueWriteBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_write,
                            size_t offset, size_t size, const void* ptr,
                            cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                            cl_event* event) {
  return run_copy(
      {to_device, {}, {buffer, offset}, size}, {num_events_in_wait_list, event_wait_list}, [&] {
        return TK_NEXT(clEnqueueWriteBuffer)(command_queue, buffer, blocking_write, offset, size,
                                             ptr, num_events_in_wait_list, event_wait_list, event);
      });
}

cl_int clEnqueueCopyBuffer(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                           size_t src_offset, size_t dst_offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                           cl_event* event) {
  return run_copy({on_device, {src_buffer, src_offset}, {dst_buffer, dst_offset}, size},
                  {num_events_in_wait_list, event_wait_list}, [&] {
                    return TK_NEXT(clEnqueueCopyBuffer)(
                        command_queue, src_buffer, dst_buffer, src_offset, dst_offset, size,
                        num_events_in_wait_list, event_wait_list, event);
                  });
}

cl_int clEnqueueFillBuffer(cl_command_queue command_queue, cl_mem buffer, const void* pattern,
                           size_t pattern_size, size_t offset, size_t size,
                           cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                           cl_event* event) {
  return run_copy(
      {fill, {}, {buffer, offset}, size}, {num_events_in_wait_list, event_wait_list}, [&] {
        return TK_NEXT(clEnqueueFillBuffer)(command_queue, buffer, pattern, pattern_size, offset,
                                            size, num_events_in_wait_list, event_wait_list, event);
      });
}

cl_int clEnqueueReadBufferRect(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                               const size_t* buffer_origin, const size_t* host_origin,
                               const size_t* region, size_t buffer_row_pitch,
                               size_t buffer_slice_pitch, size_t host_row_pitch,
                               size_t host_slice_pitch, void* ptr, cl_uint num_events_in_wait_list,
                               const cl_event* event_wait_list, cl_event* event) {
  return run_copy({from_device, {buffer}, {}, 0, region},
                  {num_events_in_wait_list, event_wait_list}, [&] {
                    return TK_NEXT(clEnqueueReadBufferRect)(
                        command_queue, buffer, blocking_read, buffer_origin, host_origin, region,
                        buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr,
                        num_events_in_wait_list, event_wait_list, event);
                  });
}

cl_int clEnqueueWriteBufferRect(cl_command_queue command_queue, cl_mem buffer,
                                cl_bool blocking_write, const size_t* buffer_origin,
                                const size_t* host_origin, const size_t* region,
                                size_t buffer_row_pitch, size_t buffer_slice_pitch,
                                size_t host_row_pitch, size_t host_slice_pitch, const void* ptr,
                                cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                                cl_event* event) {
  return run_copy({to_device, {}, {buffer}, 0, region}, {num_events_in_wait_list, event_wait_list},
                  [&] {
                    return TK_NEXT(clEnqueueWriteBufferRect)(
                        command_queue, buffer, blocking_write, buffer_origin, host_origin, region,
                        buffer_row_pitch, buffer_slice_pitch, host_row_pitch, host_slice_pitch, ptr,
                        num_events_in_wait_list, event_wait_list, event);
                  });
}

cl_int clEnqueueCopyBufferRect(cl_command_queue command_queue, cl_mem src_buffer, cl_mem dst_buffer,
                               const size_t* src_origin, const size_t* dst_origin,
                               const size_t* region, size_t src_row_pitch, size_t src_slice_pitch,
                               size_t dst_row_pitch, size_t dst_slice_pitch,
                               cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                               cl_event* event) {
  return run_copy({on_device, {src_buffer}, {dst_buffer}, 0, region},
                  {num_events_in_wait_list, event_wait_list}, [&] {
                    return TK_NEXT(clEnqueueCopyBufferRect)(
                        command_queue, src_buffer, dst_buffer, src_origin, dst_origin, region,
                        src_row_pitch, src_slice_pitch, dst_row_pitch, dst_slice_pitch,
                        num_events_in_wait_list, event_wait_list, event);
                  });
}

void* clEnqueueMapBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_map,
                         cl_map_flags map_flags, size_t offset, size_t size,
                         cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                         cl_event* event, cl_int* errcode_ret) {
  return run_map({from_device, {buffer, offset}, {}, size}, map_flags,
                 {num_events_in_wait_list, event_wait_list}, [&] {
                   return TK_NEXT(clEnqueueMapBuffer)(
                       command_queue, buffer, blocking_map, map_flags, offset, size,
                       num_events_in_wait_list, event_wait_list, event, errcode_ret);
                 });
}

cl_int clEnqueueUnmapMemObject(cl_command_queue command_queue, cl_mem memobj, void* mapped_ptr,
                               cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                               cl_event* event) {
  return run_unmap(memobj, mapped_ptr, {num_events_in_wait_list, event_wait_list}, [&] {
    return TK_NEXT(clEnqueueUnmapMemObject)(command_queue, memobj, mapped_ptr,
                                            num_events_in_wait_list, event_wait_list, event);
  });
}
