#include <sys/wait.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <thread>

#include "tests/recorded/opencl_host.hpp"

namespace recorded {
namespace {

/// Two threads share a context, and the third has its own.
void threads(Host& host) {
  std::array<Host, 3> hosts{host, host, Host()};
  hosts[1].queue = host.new_queue();
  std::array<cl_mem, 3> buffers{};
  {
    std::vector<std::jthread> workers;
    workers.reserve(hosts.size());
    for (std::size_t i = 0; i < hosts.size(); ++i) {
      hosts[i].add = clCreateKernel(hosts[i].build(), "add", nullptr);
      workers.emplace_back([&own = hosts[i], data = buffers[i] = hosts[i].buffer()] {
        for (int step = 0; step < 50; ++step) {
          own.add_to(data, step);
          check(clEnqueueWriteBuffer(own.queue, data, CL_TRUE, 0, sizeof(step), &step, 0, nullptr,
                                     nullptr));
        }
      });
    }
  }
  for (std::size_t i = 0; i < hosts.size(); ++i) hosts[i].print_sum(buffers[i]);
}

void out_of_order(Host& host) {
  host.queue = host.new_queue(CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const std::array buffers{host.buffer(), host.buffer()};
  for (int step = 0; step < 10; ++step) {
    for (cl_mem data : buffers) host.add_to(data, step);
    check(clEnqueueBarrierWithWaitList(host.queue, 0, nullptr, nullptr));
  }
  check(clReleaseCommandQueue(host.queue));
  for (cl_mem data : buffers) check(clReleaseMemObject(data));
}

void user_event(Host& host) {
  cl_mem data = host.buffer();
  host.add_to(data, 1);
  cl_event gate = clCreateUserEvent(host.context, nullptr);
  check(
      clEnqueueNDRangeKernel(host.queue, host.add, 1, nullptr, &items, nullptr, 1, &gate, nullptr));
  host.add_to(data, 2);
  check(clSetUserEventStatus(gate, CL_COMPLETE));
  host.add_to(data, 3);
  host.print_sum(data);
}

void releasing_callbacks(Host& host) {
  static std::atomic<int> released;
  constexpr int count = 20;
  host.add_to(host.buffer(), 1);
  for (int i = 0; i < count; ++i) {
    cl_mem data = host.buffer(counting(i));
    set_arguments(host.add, data, i);
    cl_event event = nullptr;
    check(clEnqueueNDRangeKernel(host.queue, host.add, 1, nullptr, &items, nullptr, 0, nullptr,
                                 &event));
    const auto release = [](cl_event, cl_int, void* memory) {
      check(clReleaseMemObject(static_cast<cl_mem>(memory)));
      ++released;
    };
    check(clSetEventCallback(event, CL_COMPLETE, release, data));
  }
  check(clFinish(host.queue));
  while (released < count) std::this_thread::yield();
  std::printf("%d\n", released.load());
}

void profiling(Host& host) {
  host.add_to(host.buffer(), 1);
  const std::array<cl_queue_properties, 3> asked{CL_QUEUE_PROPERTIES, CL_QUEUE_PROFILING_ENABLE, 0};
  for (cl_command_queue queue :
       {host.queue, clCreateCommandQueueWithProperties(host.context, host.device, nullptr, nullptr),
        clCreateCommandQueueWithProperties(host.context, host.device, asked.data(), nullptr)}) {
    cl_event event = nullptr;
    check(clEnqueueNDRangeKernel(queue, host.add, 1, nullptr, &items, nullptr, 0, nullptr, &event));
    check(clWaitForEvents(1, &event));
    cl_ulong time = 0;
    cl_bitfield properties = 0;
    std::size_t listed = 0;
    check(clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES, sizeof(properties), &properties,
                                nullptr));
    clGetCommandQueueInfo(queue, CL_QUEUE_PROPERTIES_ARRAY, 0, nullptr, &listed);
    std::printf(
        "%lu %zu %d\n", properties, listed,
        clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, sizeof(time), &time, nullptr));
    check(clReleaseEvent(event));
  }
}

void never_read(Host& host) {
  cl_mem data = host.buffer();
  for (int amount = 1; amount <= 4; ++amount) host.add_to(data, amount);
  check(clFinish(host.queue));
}

void crash(Host& host) {
  never_read(host);
  std::signal(SIGSEGV, SIG_DFL);
  std::raise(SIGSEGV);
}

void endless(Host& host) {
  never_read(host);
  if (std::FILE* file = std::fopen("ready", "w")) std::fclose(file);
  for (;;) pause();
}

void forks(Host& host) {
  never_read(host);
  const pid_t child = fork();
  if (child == 0) std::exit(0);
  waitpid(child, nullptr, 0);
}

/// The recording's descriptor is closed, and a file of the program's gets its number.
void closes_descriptors(Host& host) {
  never_read(host);
  std::FILE* file = std::fopen("own.txt", "w");
  for (int descriptor = 3; descriptor < 64; ++descriptor) {
    std::array<char, 4096> path{};
    const std::string link = "/proc/self/fd/" + std::to_string(descriptor);
    if (readlink(link.c_str(), path.data(), path.size() - 1) > 0 &&
        std::string(path.data()).ends_with(".rec"))
      dup2(fileno(file), descriptor);
  }
  cl_mem data = host.buffer();
  host.add_to(data, 1);
  host.print_sum(data);
}

}  // namespace

Scenarios order_scenarios() {
  return {{"threads", threads},       {"out_of_order", out_of_order},
          {"user_event", user_event}, {"releasing_callbacks", releasing_callbacks},
          {"profiling", profiling},   {"never_read", never_read},
          {"crash", crash},           {"endless", endless},
          {"forks", forks},           {"closes_descriptors", closes_descriptors}};
}

}  // namespace recorded
