#pragma once

#include <memory>

#include "ptx_tools/parse/module.hpp"
#include "record/read/recording.hpp"

namespace twinkern::pairing {

/// RecordedPtx finds the PTX of a CUDA program's kernels.
class RecordedPtx {
 public:
  RecordedPtx(const record::Recording& recording, const record::Trace& trace)
      : recording_(recording), trace_(trace) {}

  /// Gives the newest PTX of the kernel that its card could run, or null where the program has none
  /// that stands alone. Throws Unsupported where cuobjdump is needed, and missing.
  const ptx::Module* module_of(record::Id kernel);

 private:
  using Modules = std::vector<ptx::Module>;
  const Modules& modules_in(const record::Blob& image, record::CodeKind kind);

  const record::Recording& recording_;
  const record::Trace& trace_;
  std::map<std::vector<record::Hash>, Modules> by_image_;
  std::map<record::Id, const ptx::Module*> by_kernel_;
};

}  // namespace twinkern::pairing
