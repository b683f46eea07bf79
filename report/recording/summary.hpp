#pragma once

#include "record/read/recording.hpp"

namespace twinkern {

struct SummaryContext {
  Strings kernel_patterns{};
  bool has_chosen_launches = false;
  bool can_record_cuda = true;
};

/// Gives the lines that `twinkern record` prints after the program's end.
Strings summarise_recording(const record::Recording& recording, const SummaryContext& context);

}  // namespace twinkern
