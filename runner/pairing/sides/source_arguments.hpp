#pragma once

#include "runner/pairing/sides/side.hpp"

namespace twinkern::pairing {

/// A SourceTwin is a kernel of a source file, with the `__constant__` variables that it reads.
struct SourceTwin {
  const draft::SourceKernel* kernel = nullptr;
  Parameters constants{};
  Language language = Language::cuda;
  std::string title{};
};

/// Gives the launch that a source's kernel gets in place of a recorded one. Its arguments are the
/// recorded ones of their names, or else of their order. Whatever that leaves open is a question.
record::LaunchEvent launch_for_source(const Side& recorded, const record::LaunchEvent& launch,
                                      const SourceTwin& twin, Remarks& remarks);

}  // namespace twinkern::pairing
