#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>

#include "emulator/code/kernel_code.hpp"

namespace twinkern::emulator {

/// A LoadedModule is PTX with its global and constant variables in memory.
class LoadedModule {
 public:
  /// `shared_gap_bytes` are left unused after each shared variable, so that a monitor can tell an
  /// access that runs over its end. A multiple of 128 keeps every variable in its banks. Throws
  /// CompileError for malformed PTX, and Unsupported for a module beyond the emulator's limits.
  LoadedModule(std::string ptx, AddressSpace& memory, std::uint32_t shared_gap_bytes = 0);
  LoadedModule(const LoadedModule&) = delete;
  LoadedModule& operator=(const LoadedModule&) = delete;
  ~LoadedModule();

  /// Decodes a kernel and all that it can call, once. Throws Unsupported, with the name and line of
  /// an instruction that the emulator does not run, and CompileError for a malformed one or where
  /// there is no such kernel.
  const KernelCode& kernel(const std::string& name);

  /// Gives the memory of a global or constant variable by its name in the PTX.
  [[nodiscard]] std::optional<std::span<std::byte>> variable(const std::string& name) const;

 private:
  struct Parts;
  std::unique_ptr<Parts> parts_;
};

}  // namespace twinkern::emulator
