#pragma once

#include "pair_file/run/array.hpp"
#include "tests/support/small_pairs.hpp"

namespace twinkern::test {

/// The fixture writes k.toml with its two sources, in which `KERNEL`, `GLOBAL` and `INDEX` stand
/// for each language's words.
class LanguagePairs : public SmallPairs {
 protected:
  void pair_file(const std::string& text) const {
    write("k.toml", "cuda = \"k.cu\"\nopencl = \"k.cl\"\n" + text);
  }

  void sources(const std::string& cuda, const std::string& opencl) const {
    write("k.cu",
          "#define KERNEL __global__ void\n#define GLOBAL\n"
          "#define INDEX (int)(blockIdx.x * blockDim.x + threadIdx.x)\n" +
              cuda + '\n');
    write("k.cl",
          "#define KERNEL __kernel void\n#define GLOBAL __global\n"
          "#define INDEX (int)get_global_id(0)\n" +
              opencl + '\n');
  }

  void sources(const std::string& both) const { sources(both, both); }

  void write_array(const std::string& name, Number number, std::size_t size,
                   const std::function<Wide(std::size_t)>& value) const {
    pair::Array array = pair::Array::of_size(number, size);
    for (std::size_t i = 0; i < size; ++i) array.set(i, value(i));
    pair::write_npy(path(name), array, 1);
  }

  /// Expects `run` to refuse each changed copy of k.toml with the message.
  void expect_faults(const std::vector<std::array<std::string, 3>>& faults) const {
    const std::string sound = read_file(path("k.toml"));
    for (const auto& [old, fresh, message] : faults) {
      change("k.toml", old, fresh);
      expect_refusals({{"k.toml", message}});
      write("k.toml", sound);
    }
  }

  [[nodiscard]] std::string scope() const {
    return present(results().cases.at(0).verification).scope;
  }
};

}  // namespace twinkern::test
