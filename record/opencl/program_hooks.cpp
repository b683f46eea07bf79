#include <chrono>
#include <cstring>

#include "record/opencl/program_state.hpp"

using namespace twinkern::record::opencl;

namespace {

class BuildClock {
 public:
  [[nodiscard]] std::uint64_t nanoseconds() const {
    return std::chrono::nanoseconds(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

void note_binaries(cl_program program, std::span<char*> binaries) {
  const auto info = TK_NEXT(clGetProgramInfo);
  std::vector<std::size_t> sizes(query<cl_uint>(info, program, CL_PROGRAM_NUM_DEVICES));
  if (info(program, CL_PROGRAM_BINARY_SIZES, std::span(sizes).size_bytes(), sizes.data(),
           nullptr) != CL_SUCCESS)
    return;
  with_state([&](ProgramState& state) {
    for (std::size_t i = 0; i < std::min(sizes.size(), binaries.size()); ++i) {
      if (binaries[i] != nullptr) state.programs.note_binary(program, {binaries[i], sizes[i]});
    }
  });
}

}  // namespace

cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char** strings,
                                     const size_t* lengths, cl_int* errcode_ret) {
  return after_making(
      TK_NEXT(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret),
      [&](ProgramState& state, cl_program made) {
        std::string source;
        for (cl_uint i = 0; i < count; ++i) {
          const bool has_length = lengths != nullptr && lengths[i] > 0;
          // Programs often count the terminating NUL, or give the size of a larger array.
          source.append(strings[i],
                        has_length ? strnlen(strings[i], lengths[i]) : std::strlen(strings[i]));
        }
        state.programs.add_source(made, std::move(source));
      });
}

cl_program clCreateProgramWithBinary(cl_context context, cl_uint num_devices,
                                     const cl_device_id* device_list, const size_t* lengths,
                                     const unsigned char** binaries, cl_int* binary_status,
                                     cl_int* errcode_ret) {
  return after_making(TK_NEXT(clCreateProgramWithBinary)(context, num_devices, device_list, lengths,
                                                         binaries, binary_status, errcode_ret),
                      [&](ProgramState& state, cl_program made) {
                        state.programs.add_binary(
                            made, {reinterpret_cast<const char*>(binaries[0]), lengths[0]});
                      });
}

cl_program clCreateProgramWithIL(cl_context context, const void* il, size_t length,
                                 cl_int* errcode_ret) {
  return after_making(TK_NEXT(clCreateProgramWithIL)(context, il, length, errcode_ret),
                      [&](ProgramState& state, cl_program made) {
                        state.programs.add_binary(made, {static_cast<const char*>(il), length});
                      });
}

cl_program clCreateProgramWithBuiltInKernels(cl_context context, cl_uint num_devices,
                                             const cl_device_id* device_list,
                                             const char* kernel_names, cl_int* errcode_ret) {
  return after_making(
      TK_NEXT(clCreateProgramWithBuiltInKernels)(context, num_devices, device_list, kernel_names,
                                                 errcode_ret),
      [&](ProgramState& state, cl_program made) { state.programs.add_built_in(made); });
}

cl_int clBuildProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                      const char* options,
                      void(CL_CALLBACK* pfn_notify)(cl_program program, void* user_data),
                      void* user_data) {
  std::shared_ptr<Build> build;
  with_state([&](ProgramState& state) { build = state.programs.before_build(program, options); });
  const BuildClock clock;
  const cl_int status =
      TK_NEXT(clBuildProgram)(program, num_devices, device_list, options, pfn_notify, user_data);
  const std::uint64_t nanoseconds = clock.nanoseconds();
  with_state([&](ProgramState& state) {
    if (!build) return;
    build->code.nanoseconds = nanoseconds;
    state.programs.written(*build);
  });
  return status;
}

cl_int clCompileProgram(cl_program program, cl_uint num_devices, const cl_device_id* device_list,
                        const char* options, cl_uint num_input_headers,
                        const cl_program* input_headers, const char** header_include_names,
                        void(CL_CALLBACK* pfn_notify)(cl_program program, void* user_data),
                        void* user_data) {
  std::shared_ptr<Build> build;
  with_state([&](ProgramState& state) {
    std::vector<EmbeddedHeader> embedded;
    for (cl_uint i = 0;
         i < num_input_headers && input_headers != nullptr && header_include_names != nullptr; ++i)
      embedded.push_back({header_include_names[i], input_headers[i]});
    build = state.programs.before_build(program, options, embedded);
  });
  const BuildClock clock;
  const cl_int status =
      TK_NEXT(clCompileProgram)(program, num_devices, device_list, options, num_input_headers,
                                input_headers, header_include_names, pfn_notify, user_data);
  const std::uint64_t nanoseconds = clock.nanoseconds();
  with_state([&](ProgramState& /*state*/) {
    if (build) build->code.nanoseconds = nanoseconds;
  });
  return status;
}

cl_program clLinkProgram(cl_context context, cl_uint num_devices, const cl_device_id* device_list,
                         const char* options, cl_uint num_input_programs,
                         const cl_program* input_programs,
                         void(CL_CALLBACK* pfn_notify)(cl_program program, void* user_data),
                         void* user_data, cl_int* errcode_ret) {
  const BuildClock clock;
  return after_making(
      TK_NEXT(clLinkProgram)(context, num_devices, device_list, options, num_input_programs,
                             input_programs, pfn_notify, user_data, errcode_ret),
      [&](ProgramState& state, cl_program made) {
        const auto build =
            state.programs.add_linked(made, {input_programs, num_input_programs}, options);
        build->code.nanoseconds += clock.nanoseconds();
        state.programs.written(*build);
      });
}

cl_int clGetProgramInfo(cl_program program, cl_program_info param_name, size_t param_value_size,
                        void* param_value, size_t* param_value_size_ret) {
  const cl_int status = TK_NEXT(clGetProgramInfo)(program, param_name, param_value_size,
                                                  param_value, param_value_size_ret);
  if (status == CL_SUCCESS && param_name == CL_PROGRAM_BINARIES && param_value != nullptr)
    note_binaries(program, {static_cast<char**>(param_value), param_value_size / sizeof(char*)});
  return status;
}
