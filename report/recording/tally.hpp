#pragma once

#include "record/read/recording.hpp"

namespace twinkern {

struct ObstacleTally {
  std::string text;
  std::uint64_t first_launch = 0;  ///< The launch is numbered as --launch numbers it.
  std::uint64_t launches = 0;
};

struct ShapeTally {
  std::vector<std::uint64_t> threads;
  std::vector<std::uint64_t> block;  ///< The block is empty where OpenCL's runtime chose it.
  std::uint64_t launches = 0;
};

/// A KernelTally sums up the launches of all kernels of one name.
struct KernelTally {
  std::string name;
  record::Id first_id = 0;
  std::uint64_t launches = 0;
  std::uint64_t stored = 0;
  std::uint64_t timed = 0;  ///< Only so many launches count towards the time.
  std::uint64_t nanoseconds = 0;
  std::vector<ShapeTally> shapes{};  ///< The shapes are in the order of their first use.
  std::vector<ObstacleTally> obstacles{};
};

struct CopyTally {
  std::uint64_t count = 0;
  std::uint64_t bytes = 0;
};

struct TraceTally {
  /// The kernels are those that were launched, in the order of their first launches.
  std::vector<KernelTally> kernels{};
  std::array<CopyTally, 4> copies{};  ///< A record::Direction is the index.
  Strings devices{};
  std::uint64_t launches = 0;
  std::uint64_t stored = 0;
  std::uint64_t compiles = 0;
  std::uint64_t compile_nanoseconds = 0;
};

TraceTally tally_trace(const record::Trace& trace);

/// Gives the most used shapes, as in "64x64 / 16x16, 32x64 / 16x16 and 7 more".
std::string describe_shapes(const KernelTally& kernel);
/// Gives "cuda" or "opencl".
std::string api_name(record::Api api);
/// Gives a sentence for each obstacle, with its kernel and launch, and then the trace's notes.
Strings remarks_on(const record::Trace& trace, const TraceTally& tally);
/// Says how the program ended, or gives "" where it ended well.
std::string remark_on_end(const record::Recording& recording);

}  // namespace twinkern
