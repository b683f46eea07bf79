#include "tests/recorded/opencl_host.hpp"

namespace recorded {
namespace {

void add_once_with(Host& host, cl_program program) {
  host.add = clCreateKernel(program, "add", nullptr);
  cl_mem data = host.buffer();
  host.add_to(data, 1);
  host.print_sum(data);
}

/// The test writes the headers.
void headers(Host& host) {
  const std::string source = "#include \"first.h\"\n#  include NAMED\n" + std::string(add_source);
  add_once_with(host, host.build(source.c_str(), "-I inc -I. -DNAMED=<named.h>"));
}

void own_binary(Host& host) {
  cl_program original = host.build(add_source, "-DORIGINAL");
  std::size_t size = 0;
  check(clGetProgramInfo(original, CL_PROGRAM_BINARY_SIZES, sizeof(size), &size, nullptr));
  std::vector<unsigned char> binary(size);
  const unsigned char* start = binary.data();
  check(clGetProgramInfo(original, CL_PROGRAM_BINARIES, sizeof(start), static_cast<void*>(&start),
                         nullptr));
  check(clReleaseProgram(original));
  if (std::FILE* file = std::fopen("add.bin", "wb")) {
    std::fwrite(start, 1, size, file);
    std::fclose(file);
  }
  cl_program again =
      clCreateProgramWithBinary(host.context, 1, &host.device, &size, &start, nullptr, nullptr);
  check(clBuildProgram(again, 0, nullptr, "", nullptr, nullptr));
  add_once_with(host, again);
}

/// This reads what `own_binary` has written.
void foreign_binary(Host& host) {
  std::vector<unsigned char> binary(1U << 22U);
  std::FILE* file = std::fopen("add.bin", "rb");
  const std::size_t size = file == nullptr ? 0 : std::fread(binary.data(), 1, binary.size(), file);
  const unsigned char* start = binary.data();
  cl_program program =
      clCreateProgramWithBinary(host.context, 1, &host.device, &size, &start, nullptr, nullptr);
  check(clBuildProgram(program, 0, nullptr, "", nullptr, nullptr));
  add_once_with(host, program);
}

void linked(Host& host) {
  const std::string source = "#include \"given.h\"\n" + std::string(add_source);
  cl_program header = host.unbuilt("#define GIVEN 1\n");
  const char* name = "given.h";
  const std::array parts{host.unbuilt(source.c_str()), host.unbuilt("int one(void) { return 1; }")};
  for (cl_program part : parts)
    check(clCompileProgram(part, 0, nullptr, "-DPART", 1, &header, &name, nullptr, nullptr));
  // PoCL takes no such option from a linker.
  const char* options = std::getenv("RECORDED_DEVICE") == nullptr ? "" : "-cl-no-signed-zeros";
  for (const cl_uint count : {1, 2})
    add_once_with(host, clLinkProgram(host.context, 0, nullptr, options, count, parts.data(),
                                      nullptr, nullptr, nullptr));
}

void arguments(Host& host) {
  cl_program program = host.build(R"(
    typedef struct { int a; float b; } Pair;
    kernel void mixed(global int* out, global int* none, local int* eight, local int* more,
                      Pair pair, ulong big, constant int* also_none) {
      out[get_global_id(0)] = pair.a + (none == 0) + (int)(big >> 40);
    })");
  cl_kernel kernel = nullptr;
  check(clCreateKernelsInProgram(program, 1, &kernel, nullptr));
  const struct {
    int a = 5;
    float b = 0.5F;
  } pair;
  const cl_ulong big = cl_ulong{3} << 40U;
  cl_mem out = host.buffer();
  set_arguments(kernel, out, cl_mem());
  check(clSetKernelArg(kernel, 2, 8, nullptr));
  check(clSetKernelArg(kernel, 3, 400, nullptr));
  check(clSetKernelArg(kernel, 4, sizeof(pair), &pair));
  check(clSetKernelArg(kernel, 5, sizeof(big), &big));
  check(clSetKernelArg(kernel, 6, sizeof(void*), nullptr));
  const std::array<std::size_t, 2> threads{16, 4};
  const std::array<std::size_t, 2> block{8, 2};
  check(clEnqueueNDRangeKernel(host.queue, kernel, 2, nullptr, threads.data(), block.data(), 0,
                               nullptr, nullptr));
  check(clEnqueueTask(host.queue, kernel, 0, nullptr, nullptr));
  host.print_sum(out);
}

void cloned(Host& host) {
  cl_mem data = host.buffer();
  host.add_to(data, 1);
  cl_kernel clone = clCloneKernel(host.add, nullptr);
  host.add_to(data, 2);
  host.launch(clone);
  host.print_sum(data);
}

}  // namespace

Scenarios code_scenarios() {
  return {{"headers", headers}, {"own_binary", own_binary}, {"foreign_binary", foreign_binary},
          {"linked", linked},   {"arguments", arguments},   {"cloned", cloned}};
}

}  // namespace recorded
