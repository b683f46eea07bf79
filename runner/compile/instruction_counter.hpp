#pragma once

#include "core/results/execution.hpp"
#include "ptx_tools/rewrite/counters.hpp"
#include "runner/compile/code_builder.hpp"

namespace twinkern {

/// A result lists this many of the blocks that execute the most.
constexpr std::size_t usual_hot_blocks = 8;

/// A CountingModule holds a case's PTX with a counter in each basic block. The module is loaded
/// beside the code that is timed.
class CountingModule {
 public:
  CountingModule(const LoadableCode& loadable, Device& device);

  Module& module() { return *module_; }
  /// Returns what the module's kernels execute during `work`, averaged over its iterations.
  Execution count(const std::function<void()>& work, std::uint64_t iterations = 1,
                  std::size_t hot_blocks = usual_hot_blocks);

 private:
  ptx::Instrumented instrumented_;
  std::unique_ptr<Module> module_;
  std::unique_ptr<Buffer> counts_;
  std::unique_ptr<Kernel> reader_;
};

/// `counts` is indexed by the counter numbers in `instrumented`.
Execution tally(const ptx::Instrumented& instrumented, const std::vector<std::uint64_t>& counts,
                std::size_t hot_blocks = usual_hot_blocks);

}  // namespace twinkern
