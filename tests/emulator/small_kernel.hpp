#pragma once

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "emulator/bound_kernel.hpp"
#include "emulator/loaded_module.hpp"
#include "emulator/run/fault.hpp"

namespace twinkern::test {

/// A SmallKernel runs a few lines of PTX. They find the thread's number in %t, its number in the
/// grid in %i, a buffer of `words` zeros in %out, and the address of word %i of it in %own.
struct SmallKernel {
  std::string body;
  std::string before{};  ///< This text stands ahead of the kernel.
  std::uint64_t threads = 32;
  std::uint64_t blocks = 1;
  int target = 90;
  std::size_t words = 0;  ///< With 0, each thread has one word.
  std::uint64_t dynamic_shared_bytes = 0;
  emulator::Monitor* monitor = nullptr;
  std::uint64_t max_block_state_bytes = emulator::LaunchSettings().max_block_state_bytes;
  std::string printed{};

  /// The body starts on this line where nothing stands before the kernel.
  static constexpr int first_line = 5;

  [[nodiscard]] std::string ptx() const {
    return fmt::format(
        ".version 8.0\n.target sm_{}\n.address_size 64\n{} .entry k(.param .u64 buffer) {{ "
        ".reg .pred %p<8>; .reg .b16 %h<8>; .reg .b32 %r<16>, %t, %i; .reg .b64 %rd<8>, %out, "
        "%own; "
        "ld.param.u64 %out, [buffer]; mov.u32 %t, %tid.x; mov.u32 %i, %ctaid.x; "
        "mad.lo.u32 %i, %i, {}, %t; mad.wide.u32 %own, %i, 4, %out;\n{}\n}}\n",
        target, before, threads, body);
  }

  std::vector<std::uint32_t> run() {
    std::vector<std::uint32_t> buffer(words != 0 ? words : threads * blocks);
    emulator::AddressSpace memory;
    const emulator::Mapping mapping = memory.map(std::as_writable_bytes(std::span(buffer)));
    emulator::LoadedModule module(ptx(), memory);
    emulator::BoundKernel kernel(
        module.kernel("k"),
        {{blocks, 1, 1}, {threads, 1, 1}, dynamic_shared_bytes, 2, monitor, max_block_state_bytes});
    const void* argument = &mapping->address;
    kernel.launch(&argument);
    printed = kernel.printed();
    return buffer;
  }

  template <class Error = emulator::KernelFault>
  std::string error() {
    try {
      run();
    } catch (const Error& thrown) {
      return thrown.what();
    }
    return "no error";
  }
};

/// Matches the words that `word_of` gives for 0 to `count` - 1.
template <class WordOf>
auto has_words(std::uint32_t count, const WordOf& word_of) {
  std::vector<std::uint32_t> words(count);
  for (std::uint32_t k = 0; k < count; ++k) words[k] = word_of(k);
  return testing::ElementsAreArray(words);
}

}  // namespace twinkern::test
