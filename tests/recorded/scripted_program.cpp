// This OpenCL program does what its arguments say, so that a test can make any two programs.
// The first names the source. Each further one is a command:
//   new NAME BYTES | random NAME SEED | zero NAME | read NAME [BYTES] | copy FROM TO | block SIZE
//   launch KERNEL THREADS ARGUMENT..., where an argument is a buffer, an int, or a float with a
//   point
#define CL_HPP_ENABLE_EXCEPTIONS
#define CL_HPP_TARGET_OPENCL_VERSION 120
#define CL_HPP_MINIMUM_OPENCL_VERSION 120
// The header would otherwise ask for OpenCL C 2.0, which many devices refuse.
#define CL_HPP_CL_1_2_DEFAULT_BUILD
#include <CL/opencl.hpp>
#include <fstream>
#include <iostream>
#include <map>
#include <random>
#include <sstream>

namespace {

using Buffers = std::map<std::string, cl::Buffer>;

void launch(const cl::Program& program, const std::string& name, std::istream& words,
            const Buffers& buffers, std::size_t block) {
  cl::Kernel kernel(program, name.c_str());
  std::size_t threads = 0;
  words >> threads;
  cl_uint index = 0;
  for (std::string word; words >> word; ++index) {
    if (buffers.contains(word)) {
      kernel.setArg(index, buffers.at(word));
    } else if (word.find('.') == std::string::npos) {
      kernel.setArg(index, std::stoi(word));
    } else {
      kernel.setArg(index, std::stof(word));
    }
  }
  cl::CommandQueue::getDefault().enqueueNDRangeKernel(kernel, cl::NullRange, threads, block);
}

void transfer(const std::string& verb, const cl::Buffer& buffer, std::istream& words,
              const Buffers& buffers) {
  const std::size_t bytes = buffer.getInfo<CL_MEM_SIZE>();
  std::vector<float> values(bytes / sizeof(float));
  std::string word;
  words >> word;
  if (verb == "random") {
    std::mt19937 random(std::stoi(word));
    for (float& value : values) value = std::uniform_real_distribution<float>(-1, 2)(random);
  }
  if (verb == "copy") {
    cl::enqueueCopyBuffer(buffer, buffers.at(word), 0, 0, bytes);
  } else if (verb == "read") {
    cl::enqueueReadBuffer(buffer, CL_TRUE, 0, word.empty() ? bytes : std::stoul(word),
                          values.data());
  } else {
    cl::enqueueWriteBuffer(buffer, CL_TRUE, 0, bytes, values.data());
  }
}

}  // namespace

int main(int count, char** arguments) try {
  std::ostringstream source;
  source << std::ifstream(arguments[1]).rdbuf();
  const cl::Program program(source.str(), true);
  Buffers buffers;
  std::size_t block = 16;
  for (int i = 2; i < count; ++i) {
    std::istringstream words(arguments[i]);
    std::string verb;
    std::string name;
    words >> verb >> name;
    if (std::size_t bytes = 0; verb == "new" && words >> bytes) {
      buffers[name] = cl::Buffer(CL_MEM_READ_WRITE, bytes);
    } else if (verb == "block") {
      block = std::stoul(name);
    } else if (verb == "launch") {
      launch(program, name, words, buffers, block);
    } else {
      transfer(verb, buffers.at(name), words, buffers);
    }
  }
  return cl::finish();
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
