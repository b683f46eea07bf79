#pragma once

#include "record/opencl/program_state.hpp"

// Each function here records one command around `enqueue`, which it calls once.
namespace twinkern::record::opencl {

struct CopyEnd {
  cl_mem memory = nullptr;  ///< The memory is null for the host.
  std::size_t offset = 0;
};

/// A Copy is as the program gave it, and may be invalid.
struct Copy {
  Direction direction;
  CopyEnd from;
  CopyEnd to;
  std::size_t bytes = 0;
  /// A rectangle has three sides instead of `bytes`. They count texels where an end is an image.
  const std::size_t* region = nullptr;
};

cl_int run_copy(const Copy& copy, const WaitList& waits, const std::function<cl_int()>& enqueue);
/// A mapping counts as a copy from the device if it is for reading, and its end as a copy to the
/// device if it is for writing.
void* run_map(const Copy& copy, cl_map_flags flags, const WaitList& waits,
              const std::function<void*()>& enqueue);
cl_int run_unmap(cl_mem memory, void* address, const WaitList& waits,
                 const std::function<cl_int()>& enqueue);

}  // namespace twinkern::record::opencl
