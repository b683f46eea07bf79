#include <algorithm>
#include <random>

#include "tests/recorded/opencl_host.hpp"

namespace recorded {
namespace {

using Three = std::array<std::size_t, 3>;
constexpr Three zeros{};

void five_launches(Host& host) {
  cl_mem data = host.buffer();
  for (int amount = 1; amount <= 5; ++amount) host.add_to(data, amount);
  host.print_sum(data);
}

void sub_buffer(Host& host) {
  cl_mem whole = host.buffer(counting(0, 3 * items));
  cl_mem middle = part_of(whole, bytes, bytes);
  check(clReleaseMemObject(whole));
  for (int i = 0; i < 3; ++i) host.add_to(middle, 7);
  check(clReleaseMemObject(middle));
}

void host_memory(Host& host) {
  alignas(4096) static std::array<int, items> values{};
  cl_mem data = clCreateBuffer(host.context, CL_MEM_USE_HOST_PTR, bytes, values.data(), nullptr);
  for (int i = 0; i < 4; ++i) {
    host.add_to(data, 1);
    void* mapped = clEnqueueMapBuffer(host.queue, data, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                                      bytes, 0, nullptr, nullptr, nullptr);
    values[5] *= 10;
    check(clEnqueueUnmapMemObject(host.queue, data, mapped, 0, nullptr, nullptr));
  }
  host.print_sum(data);
}

void stays_mapped(Host& host) {
  cl_mem data = host.buffer();
  cl_mem staging = clCreateBuffer(host.context, CL_MEM_ALLOC_HOST_PTR, bytes, nullptr, nullptr);
  auto* mapped = static_cast<int*>(clEnqueueMapBuffer(host.queue, staging, CL_TRUE, CL_MAP_WRITE, 0,
                                                      bytes, 0, nullptr, nullptr, nullptr));
  host.add_to(data, 1);
  check(clEnqueueCopyBuffer(host.queue, data, staging, 0, 0, bytes, 0, nullptr, nullptr));
  check(clFinish(host.queue));
  mapped[0] = 100;
  check(clEnqueueCopyBuffer(host.queue, staging, data, 0, 0, bytes, 0, nullptr, nullptr));
  host.add_to(data, 1);
  host.print_sum(data);
}

void fresh_memory(Host& host) {
  host.add = clCreateKernel(host.build(), "add", nullptr);
  {
    std::vector<std::string> copies(200);
    for (std::string& copy : copies) {
      while (copy.size() < 2 * bytes) copy += std::getenv("SECRET");
    }
  }
  cl_mem data = clCreateBuffer(host.context, CL_MEM_READ_WRITE, bytes, nullptr, nullptr);
  host.add_to(data, 0, 1);
  for (cl_mem each : {data, part_of(data, 0, 256)}) {
    cl_mem_flags flags = 0;
    check(clGetMemObjectInfo(each, CL_MEM_FLAGS, sizeof(flags), &flags, nullptr));
    std::printf("%lu\n", flags);
  }
}

void hidden_from_host(Host& host) {
  cl_mem hidden = host.buffer(counting(), CL_MEM_HOST_NO_ACCESS);
  cl_mem visible = clCreateBuffer(host.context, 0, bytes, nullptr, nullptr);
  host.add_to(hidden, 3);
  check(clEnqueueCopyBuffer(host.queue, hidden, visible, 0, 0, bytes, 0, nullptr, nullptr));
  host.print_sum(visible);
}

void reused_handles(Host& host) {
  for (int i = 1; i <= 20; ++i) {
    cl_mem data = host.buffer(counting(i, items * i));
    check(clRetainMemObject(data));
    check(clReleaseMemObject(data));
    host.add_to(data, i);
    check(clReleaseMemObject(data));
    check(clFinish(host.queue));
  }
}

/// Eight buffers of 3 MiB are equal to each other, and their three chunks differ.
void equal_buffers(Host& host) {
  for (int i = 0; i < 8; ++i) host.add_to(host.buffer(counting(0, 3 << 18U)), 0);
  check(clFinish(host.queue));
}

void random_commands(Host& host) {
  std::mt19937 random(23);
  constexpr std::size_t whole = 2 * bytes;
  std::array<cl_mem, 3> buffers{};
  for (cl_mem& buffer : buffers) buffer = host.buffer(counting(0, 2 * items));
  for (int step = 0; step < 400; ++step) {
    std::ranges::shuffle(buffers, random);
    const auto [a, b, unused] = buffers;
    std::vector<int> values = counting(step);
    const Three rectangle{16, 4, 1};
    cl_command_queue queue = host.queue;
    switch (random() % 14) {
      case 0:
        check(
            clEnqueueWriteBuffer(queue, a, CL_TRUE, 64, bytes, values.data(), 0, nullptr, nullptr));
        break;
      case 1:
        check(clEnqueueFillBuffer(queue, a, &step, sizeof(step), 128, 256, 0, nullptr, nullptr));
        break;
      case 2:
        check(clEnqueueCopyBuffer(queue, a, b, 0, 0, whole, 0, nullptr, nullptr));
        break;
      case 3:
        check(clEnqueueCopyBuffer(queue, a, b, 4, 8, 400, 0, nullptr, nullptr));
        break;
      case 4:
        check(clEnqueueWriteBufferRect(queue, a, CL_TRUE, zeros.data(), zeros.data(),
                                       rectangle.data(), 64, 0, 0, 0, values.data(), 0, nullptr,
                                       nullptr));
        break;
      case 5:
        check(clEnqueueCopyBufferRect(queue, a, b, zeros.data(), zeros.data(), rectangle.data(), 64,
                                      0, 32, 0, 0, nullptr, nullptr));
        break;
      case 6: {
        void* mapped = clEnqueueMapBuffer(queue, a, CL_TRUE, CL_MAP_WRITE, 32, 4, 0, nullptr,
                                          nullptr, nullptr);
        *static_cast<int*>(mapped) = step;
        check(clEnqueueUnmapMemObject(queue, a, mapped, 0, nullptr, nullptr));
        break;
      }
      case 7:
        host.print_sum(a, 2 * items);
        break;
      case 8: {
        cl_mem half = part_of(a, bytes, bytes);
        host.add_to(half, step);
        check(clFinish(queue));
        check(clReleaseMemObject(half));
        break;
      }
      default:
        host.add_to(a, step, 2 * items);
    }
  }
  for (cl_mem buffer : buffers) host.print_sum(buffer, 2 * items);
}

cl_mem make_image(const Host& host, cl_mem_flags flags, cl_image_format format, const Three& size,
                  void* data) {
  cl_image_desc description{};
  description.image_type = size[2] > 0 ? CL_MEM_OBJECT_IMAGE3D : CL_MEM_OBJECT_IMAGE2D;
  description.image_width = size[0];
  description.image_height = size[1];
  description.image_depth = size[2];
  cl_int status = 0;
  cl_mem image = clCreateImage(host.context, flags | (data == nullptr ? 0 : CL_MEM_COPY_HOST_PTR),
                               &format, &description, data, &status);
  check(status);
  return image;
}

/// The volume's rows and slices do not end where the recording's chunks do.
void images(Host& host) {
  cl_program program = host.build(R"(
    kernel void flip(read_only image2d_t from, write_only image2d_t to, sampler_t sampler) {
      const int x = get_global_id(0);
      write_imagei(to, (int2)(7 - x, 0), read_imagei(from, sampler, (int2)(x, 0)));
    }
    kernel void corner(read_only image3d_t volume, global int* out) {
      out[0] = read_imagei(volume, (int4)(2, 1, 1, 0)).x;
    }
    kernel void blue(read_only image2d_t picture, global float* out) {
      out[0] = read_imagef(picture, (int2)(0, 0)).z;
    })");
  const cl_image_format four{CL_RGBA, CL_SIGNED_INT32};
  std::vector<int> values = counting(0, std::size_t{4} * 101 * 103 * 11);
  cl_mem from = make_image(host, 0, four, {8, 2}, nullptr);
  cl_mem to = make_image(host, 0, four, {8, 2}, nullptr);
  const Three all{8, 2, 1};
  check(clEnqueueWriteImage(host.queue, from, CL_TRUE, zeros.data(), all.data(), 0, 0,
                            values.data(), 0, nullptr, nullptr));
  const std::array<int, 4> colour{9, 9, 9, 9};
  check(clEnqueueFillImage(host.queue, to, colour.data(), zeros.data(), all.data(), 0, nullptr,
                           nullptr));
  cl_kernel flip = clCreateKernel(program, "flip", nullptr);
  set_arguments(
      flip, from, to,
      clCreateSampler(host.context, CL_FALSE, CL_ADDRESS_CLAMP, CL_FILTER_NEAREST, nullptr));
  host.launch(flip, 8);
  cl_mem out = host.buffer();
  check(clEnqueueCopyImageToBuffer(host.queue, to, out, zeros.data(), all.data(), 0, 0, nullptr,
                                   nullptr));
  cl_kernel corner = clCreateKernel(program, "corner", nullptr);
  for (const cl_mem_flags flags : {0, CL_MEM_HOST_NO_ACCESS}) {
    set_arguments(corner, make_image(host, flags, four, {101, 103, 11}, values.data()), out);
    host.launch(corner, 1);
  }
  cl_kernel blue = clCreateKernel(program, "blue", nullptr);
  set_arguments(blue, make_image(host, 0, {CL_BGRA, CL_UNORM_INT8}, {8, 2}, values.data()), out);
  host.launch(blue, 1);
  host.print_sum(out);
}

void unreplayable(Host& host) {
  cl_mem data = host.buffer();
  host.add_to(data, 1);
  const std::size_t half = items / 2;
  check(
      clEnqueueNDRangeKernel(host.queue, host.add, 1, &half, &half, nullptr, 0, nullptr, nullptr));
  check(
      clSetKernelArgSVMPointer(host.add, 0, clSVMAlloc(host.context, CL_MEM_READ_WRITE, bytes, 0)));
  host.launch(host.add);
  host.add_to(data, 2);
  // A GPU refuses a native kernel.
  clEnqueueNativeKernel(
      host.queue, [](void*) {}, nullptr, 0, 0, nullptr, nullptr, 0, nullptr, nullptr);
  host.add_to(data, 3);
  host.print_sum(data);
}

void refused_calls(Host& host) {
  cl_mem data = host.buffer();
  host.add_to(data, 1);
  const std::size_t too_large = 1U << 20U;
  int value = 0;
  for (const cl_int status :
       {clEnqueueNDRangeKernel(host.queue, host.add, 1, nullptr, &too_large, &too_large, 0, nullptr,
                               nullptr),
        clEnqueueNDRangeKernel(host.queue, host.add, 0, nullptr, nullptr, nullptr, 0, nullptr,
                               nullptr),
        clEnqueueNDRangeKernel(nullptr, host.add, 1, nullptr, &items, nullptr, 0, nullptr, nullptr),
        clEnqueueWriteBuffer(host.queue, data, CL_TRUE, 2 * bytes, 4, &value, 0, nullptr, nullptr),
        clEnqueueReadBuffer(host.queue, nullptr, CL_TRUE, 0, 4, &value, 0, nullptr, nullptr),
        clEnqueueCopyBuffer(host.queue, data, data, 0, 0, bytes, 0, nullptr, nullptr),
        clSetKernelArg(host.add, 9, sizeof(value), &value), clReleaseMemObject(nullptr),
        clBuildProgram(nullptr, 0, nullptr, nullptr, nullptr, nullptr)})
    std::printf("%s\n", status == CL_SUCCESS ? "taken" : std::to_string(status).c_str());
  host.add_to(data, 2);
  host.print_sum(data);
}

}  // namespace

Scenarios memory_scenarios() {
  return {{"five_launches", five_launches},     {"sub_buffer", sub_buffer},
          {"host_memory", host_memory},         {"hidden_from_host", hidden_from_host},
          {"reused_handles", reused_handles},   {"equal_buffers", equal_buffers},
          {"random_commands", random_commands}, {"images", images},
          {"unreplayable", unreplayable},       {"refused_calls", refused_calls},
          {"stays_mapped", stays_mapped},       {"fresh_memory", fresh_memory}};
}

}  // namespace recorded
