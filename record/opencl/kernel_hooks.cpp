#include "record/opencl/launches.hpp"

using namespace twinkern::record::opencl;

cl_kernel clCreateKernel(cl_program program, const char* kernel_name, cl_int* errcode_ret) {
  return after_making(
      TK_NEXT(clCreateKernel)(program, kernel_name, errcode_ret),
      [&](ProgramState& state, cl_kernel made) { state.kernels.add(made, program); });
}

cl_int clCreateKernelsInProgram(cl_program program, cl_uint num_kernels, cl_kernel* kernels,
                                cl_uint* num_kernels_ret) {
  cl_uint count = 0;
  if (num_kernels_ret == nullptr) num_kernels_ret = &count;
  return after_success(
      TK_NEXT(clCreateKernelsInProgram)(program, num_kernels, kernels, num_kernels_ret),
      [&](ProgramState& state) {
        for (cl_uint i = 0; kernels != nullptr && i < std::min(num_kernels, *num_kernels_ret); ++i)
          state.kernels.add(kernels[i], program);
      });
}

cl_kernel clCloneKernel(cl_kernel source_kernel, cl_int* errcode_ret) {
  return after_making(
      TK_NEXT(clCloneKernel)(source_kernel, errcode_ret),
      [&](ProgramState& state, cl_kernel made) { state.kernels.add_clone(made, source_kernel); });
}

cl_int clSetKernelArg(cl_kernel kernel, cl_uint arg_index, size_t arg_size, const void* arg_value) {
  return after_success(TK_NEXT(clSetKernelArg)(kernel, arg_index, arg_size, arg_value),
                       [&](ProgramState& state) {
                         state.kernels.set_argument(kernel, arg_index, arg_size, arg_value);
                       });
}

cl_int clSetKernelArgSVMPointer(cl_kernel kernel, cl_uint arg_index, const void* arg_value) {
  return after_success(
      TK_NEXT(clSetKernelArgSVMPointer)(kernel, arg_index, arg_value),
      [&](ProgramState& state) { state.kernels.set_svm_argument(kernel, arg_index); });
}

cl_int clSetKernelExecInfo(cl_kernel kernel, cl_kernel_exec_info param_name,
                           size_t param_value_size, const void* param_value) {
  return after_success(
      TK_NEXT(clSetKernelExecInfo)(kernel, param_name, param_value_size, param_value),
      [&](ProgramState& state) {
        if (param_name == CL_KERNEL_EXEC_INFO_SVM_PTRS) state.kernels.allow_svm(kernel);
      });
}

cl_int clEnqueueNDRangeKernel(cl_command_queue command_queue, cl_kernel kernel, cl_uint work_dim,
                              const size_t* global_work_offset, const size_t* global_work_size,
                              const size_t* local_work_size, cl_uint num_events_in_wait_list,
                              const cl_event* event_wait_list, cl_event* event) {
  return run_launch(command_queue, kernel,
                    {work_dim, global_work_offset, global_work_size, local_work_size},
                    {num_events_in_wait_list, event_wait_list}, event, [&](cl_event* own_event) {
                      return TK_NEXT(clEnqueueNDRangeKernel)(
                          command_queue, kernel, work_dim, global_work_offset, global_work_size,
                          local_work_size, num_events_in_wait_list, event_wait_list, own_event);
                    });
}

cl_int clEnqueueTask(cl_command_queue command_queue, cl_kernel kernel,
                     cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                     cl_event* event) {
  const std::size_t one = 1;
  return run_launch(command_queue, kernel, {1, nullptr, &one, &one},
                    {num_events_in_wait_list, event_wait_list}, event, [&](cl_event* own_event) {
                      return TK_NEXT(clEnqueueTask)(command_queue, kernel, num_events_in_wait_list,
                                                    event_wait_list, own_event);
                    });
}

cl_int clEnqueueNativeKernel(cl_command_queue command_queue, void(CL_CALLBACK* user_func)(void*),
                             void* args, size_t cb_args, cl_uint num_mem_objects,
                             const cl_mem* mem_list, const void** args_mem_loc,
                             cl_uint num_events_in_wait_list, const cl_event* event_wait_list,
                             cl_event* event) {
  with_state([&](ProgramState& state) {
    state.note_unknown_work("The program ran a native kernel, which is not in the recording.");
    state.queues.before_command({num_events_in_wait_list, event_wait_list});
  });
  return TK_NEXT(clEnqueueNativeKernel)(command_queue, user_func, args, cb_args, num_mem_objects,
                                        mem_list, args_mem_loc, num_events_in_wait_list,
                                        event_wait_list, event);
}
