#pragma once

#include "core/results/execution.hpp"
#include "ptx_tools/rewrite/counters.hpp"
#include "runner/compile/code_builder.hpp"

namespace twinkern {

/// A CountingModule holds a case's PTX with a counter in each basic block. The module is loaded
/// beside the code that is timed.
class CountingModule {
 public:
  CountingModule(const LoadableCode& loadable, Device& device);

  Module& module() { return *module_; }
  /// Returns what the module's kernels execute during `work`, averaged over its iterations.
  Execution count(const std::function<void()>& work, std::uint64_t iterations = 1);

 private:
  ptx::Instrumented instrumented_;
  std::unique_ptr<Module> module_;
  std::unique_ptr<Buffer> counts_;
  std::unique_ptr<Kernel> reader_;
};

/// `counts` is indexed by the counter numbers in `instrumented`.
Execution tally(const ptx::Instrumented& instrumented, const std::vector<std::uint64_t>& counts);

}  // namespace twinkern
