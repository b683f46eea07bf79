#pragma once

#include <map>
#include <span>

#include "emulator/address_space.hpp"
#include "emulator/aligned_bytes.hpp"
#include "emulator/code/op.hpp"

namespace twinkern::emulator {

struct SourceLine {
  std::string file;
  std::uint32_t line = 0;
  std::uint32_t inlined_at = no_source;  ///< This is the index of the line that called this one.
};

/// An Extent is the place of a variable or a parameter within its state space.
struct Extent {
  std::string name;
  std::uint32_t offset = 0;
  std::uint32_t bytes = 0;
};

struct FunctionCode {
  std::string name;
  std::uint32_t first_op = 0;
  std::uint32_t register_bytes = 0;  ///< A warp's registers take this much in each call.
  /// A thread's local variables take this much in each call. A function's parameters and results
  /// lie among them, whereas a kernel's parameters have a space of their own.
  std::uint32_t local_bytes = 0;
  std::vector<Extent> parameters{};
  std::vector<Extent> results{};
};

/// A card with compute capability 8.0 or more keeps the first part of shared memory for itself.
constexpr std::uint32_t reserved_shared_bytes = 1024;

/// KernelCode is a kernel and the functions that it reaches, decoded. The kernel is function 0.
struct KernelCode {
  KernelCode() = default;
  KernelCode(const KernelCode&) = delete;
  KernelCode& operator=(const KernelCode&) = delete;
  ~KernelCode() = default;

  /// Within a function, ops stand in an order in which only a loop branches backwards, and a loop's
  /// exits follow all of its body. Lanes therefore meet again if the earliest op always runs first.
  std::vector<Op> ops;
  std::vector<OpDetails> details;  ///< The details are in the order of `ops`.
  std::vector<Operand> operands;
  AlignedBytes constants;
  std::vector<FunctionCode> functions;
  std::map<std::uint64_t, std::uint32_t> function_by_address;
  std::vector<SourceLine> source_lines;

  const AddressSpace* global_memory = nullptr;
  std::span<std::byte> constant_memory;
  std::vector<Extent> shared_variables;  ///< They are in order, and the dynamic array is left out.
  std::uint32_t dynamic_shared_offset = reserved_shared_bytes;
  std::uint32_t static_shared_bytes = 0;  ///< This leaves out the gaps that `check` adds.
  /// Cooperative groups keep the state of tiles wider than a warp in the reserved part.
  bool uses_reserved_shared = false;
  /// Only a cooperative launch gives the address that `this_grid()` reads from %envreg1.
  bool reads_grid_workspace = false;
  std::uint32_t parameter_bytes = 0;

  int architecture = 0;  ///< The architecture is 75 for `.target sm_75`.
  std::uint64_t max_threads = 0;
  std::optional<std::array<std::uint64_t, 3>> required_block;

  [[nodiscard]] const FunctionCode& kernel() const { return functions[0]; }
  [[nodiscard]] bool warps_move_in_step() const { return architecture < 70; }
  [[nodiscard]] std::uint32_t index_of(const Op& op) const { return &op - ops.data(); }
  /// Gives text such as "line 52 of the PTX (blur.cu:7)", for a message.
  [[nodiscard]] std::string place_of(const Op& op) const;
};

}  // namespace twinkern::emulator
