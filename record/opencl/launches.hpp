#pragma once

#include "record/opencl/program_state.hpp"

namespace twinkern::record::opencl {

/// A Range is the shape of a launch as the program gave it, which may be invalid.
struct Range {
  cl_uint dimensions;
  const std::size_t* offset;
  const std::size_t* threads;
  const std::size_t* block;
};

/// Records a launch around `enqueue`, which is called once with the place for the launch's event.
cl_int run_launch(cl_command_queue queue, cl_kernel kernel, const Range& range,
                  const WaitList& waits, cl_event* event,
                  const std::function<cl_int(cl_event*)>& enqueue);

}  // namespace twinkern::record::opencl
