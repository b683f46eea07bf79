#pragma once

#include <deque>
#include <mutex>
#include <thread>

#include "record/cuda/images.hpp"
#include "record/cuda/memory_map.hpp"

namespace twinkern::record::cuda {

/// A KernelFacts holds all that the launches of one function have in common.
struct KernelFacts {
  Id id = 0;
  /// Each parameter has an offset in a packed list of arguments, and a size.
  std::vector<std::pair<std::size_t, std::size_t>> parameters{};
  std::vector<Argument> variables{};
  std::map<std::string, CUtexref> references{};
  std::string obstacle{};
};

/// Modules knows the code that the program has loaded.
class Modules {
 public:
  Modules(Recorder& recorder, MemoryMap& memory) : recorder_(recorder), memory_(memory) {}

  /// The handle is a CUmodule or a CUlibrary.
  void add(const void* handle, const Image& image, std::uint64_t nanoseconds);
  /// Notes that a module, a kernel or a function came from the code of `parent`.
  void inherit(const void* handle, const void* parent);
  void unload(const void* handle);
  /// The driver may use the handles again, as after the end of a context.
  void forget_functions() { facts_.clear(); }
  /// The driver calls this from inside its own calls, on any thread, so it takes only its own lock.
  void add_loaded_cubin(std::string_view cubin);

  /// The cubins that this thread loads from now on belong to the code that its call is about.
  void begin_call();

  /// The handle may also be a CUkernel.
  const KernelFacts& facts_of(CUfunction handle);
  [[nodiscard]] std::string_view image_of(Id code) const;

 private:
  struct Cubin {
    std::string bytes;
    CubinSymbols symbols;
    std::thread::id loader = std::this_thread::get_id();
    Id code = 0;  ///< The code is 0 where no call of the program shows it.
    Blob stored{};
  };

  void claim_loaded_cubins(Id code);
  Cubin* cubin_with(const std::string& kernel, Id code);
  Id code_of(const void* handle, CUmodule module, const std::string& kernel);
  void add_symbols(KernelFacts& facts, CUmodule module, const CubinSymbols& symbols);

  Recorder& recorder_;
  MemoryMap& memory_;
  std::map<const void*, Id> codes_;
  std::map<Id, std::string_view> images_;
  std::map<Id, std::string> copies_;
  std::map<CUfunction, KernelFacts> facts_;
  std::mutex cubins_lock_;
  std::deque<Cubin> cubins_;
};

}  // namespace twinkern::record::cuda
