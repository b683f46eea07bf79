// scripts/fuzz runs this libFuzzer target for the emulator. Each buffer is an allocation of its own
// exact size, so that ASan sees any access of a kernel's that leaves it.
#include <algorithm>
#include <random>

#include "core/util/errors.hpp"
#include "emulator/bound_kernel.hpp"
#include "emulator/check/fault_finder.hpp"
#include "emulator/decode/declaration.hpp"
#include "emulator/loaded_module.hpp"
#include "emulator/run/fault.hpp"
#include "ptx_tools/parse/parser.hpp"

namespace twinkern::emulator {
namespace {

/// Such variables are sound, but zeroing them would take most of the fuzzer's time and memory.
bool has_large_variables(const ptx::Module& module) {
  const ptx::Range all{0, static_cast<std::uint32_t>(module.statements.size())};
  return std::ranges::any_of(declarations_in(module, all, ".global"),
                             [](const Declaration& each) { return each.bytes() > 1U << 20U; });
}

const AlignedBytes& random_buffer() {
  static const AlignedBytes buffer = [] {
    AlignedBytes bytes(std::size_t{1} << 15U);
    std::minstd_rand random(1);
    for (std::byte& byte : bytes) byte = static_cast<std::byte>(random());
    return bytes;
  }();
  return buffer;
}

/// A parameter of 8 bytes gets a buffer, or a texture if its name says so. Any other gets 37.
void launch(const KernelCode& code, AddressSpace& memory, std::uint64_t threads, Monitor* monitor) {
  const std::vector<Extent>& parameters = code.kernel().parameters;
  std::vector<AlignedBytes> buffers(parameters.size());
  std::vector<std::vector<std::uint64_t>> values;
  std::vector<Mapping> mappings;
  std::vector<const void*> arguments;
  for (std::size_t k = 0; k < parameters.size(); ++k) {
    arguments.push_back(values.emplace_back(parameters[k].bytes / 8 + 1, 37).data());
    if (parameters[k].bytes != 8) continue;
    buffers[k] = random_buffer();
    mappings.push_back(parameters[k].name == "texture"
                           ? memory.map_texture(buffers[k], {.texel = {Number::u32, 2},
                                                             .is_linear = true,
                                                             .size = {buffers[k].size() / 8}})
                           : memory.map(buffers[k]));
    values.back()[0] = mappings.back()->address;
  }
  BoundKernel(code, {.grid = {2, 1, 1},
                     .block = code.required_block.value_or(Dim3{threads, 1, 1}),
                     .dynamic_shared_bytes = 1024,
                     .monitor = monitor,
                     .max_yields = 3})
      .launch(arguments.data());
}

/// Any exception but those that the emulator promises ends the program, and so is a finding.
void run_every_kernel(const std::string& text) try {
  const ptx::Module parsed = ptx::parse(text);
  if (has_large_variables(parsed)) return;
  AddressSpace memory;
  // The length picks the block and whether `check` watches, so that mutations try each.
  const bool is_checked = text.size() % 3 == 0;
  FaultFinder finder;
  LoadedModule module(text, memory, is_checked ? 128 : 0);
  for (const ptx::Function& function : parsed.functions) {
    if (!function.is_entry) continue;
    launch(module.kernel(std::string(parsed.view(function.name))), memory,
           text.size() % 4 == 0 ? 45 : 32, is_checked ? &finder : nullptr);
  }
} catch (const ptx::SyntaxError&) {
  return;
} catch (const CompileError&) {
  return;
} catch (const Unsupported&) {
  return;
} catch (const KernelFault&) {
  return;
}

}  // namespace
}  // namespace twinkern::emulator

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  twinkern::emulator::run_every_kernel({data, data + size});
  return 0;
}
