#include "report/recording/tally.hpp"

#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>
#include <cstring>

#include "ptx_tools/parse/names.hpp"
#include "report/run/cells.hpp"

namespace twinkern {
namespace {

class TraceCounter {
 public:
  explicit TraceCounter(const record::Trace& trace) : trace_(trace) {
    for (record::Id id = 1; id <= trace.kernels.size(); ++id)
      first_ids_.try_emplace(trace.kernel(id).name, id);
  }

  void operator()(const record::Content& /*content*/) {}

  void operator()(const record::Transfer& transfer) {
    CopyTally& copies = tally.copies.at(static_cast<std::size_t>(transfer.direction));
    ++copies.count;
    copies.bytes += transfer.bytes;
  }

  void operator()(const record::LaunchEvent& launch) {
    const record::Kernel& record = trace_.kernel(launch.kernel);
    const record::Id id = first_ids_.at(record.name);
    const auto [row, is_new] = rows_.try_emplace(id, tally.kernels.size());
    if (is_new) tally.kernels.push_back({record.name, id});
    if (!record.device.empty()) add_unique(tally.devices, record.device);
    KernelTally& kernel = tally.kernels[row->second];
    ++kernel.launches;
    ++tally.launches;
    kernel.stored += launch.is_stored ? 1 : 0;
    tally.stored += launch.is_stored ? 1 : 0;
    kernel.timed += launch.nanoseconds ? 1 : 0;
    kernel.nanoseconds += launch.nanoseconds.value_or(0);
    add_shape(kernel, launch);
    if (launch.obstacle.empty()) return;
    auto known = std::ranges::find(kernel.obstacles, launch.obstacle, &ObstacleTally::text);
    if (known == kernel.obstacles.end())
      known = kernel.obstacles.insert(known, {launch.obstacle, launch.ordinal});
    ++known->launches;
  }

  TraceTally tally;

 private:
  void add_shape(KernelTally& kernel, const record::LaunchEvent& launch) {
    const auto [entry, is_new] =
        shapes_.try_emplace({kernel.first_id, launch.threads, launch.block}, kernel.shapes.size());
    if (is_new) {
      // CUDA's launches all have three sides, so those that end in ones are shortened.
      auto sides = static_cast<std::ptrdiff_t>(launch.dimensions);
      while (sides > 1 && launch.threads.at(sides - 1) == 1) --sides;
      kernel.shapes.push_back(
          {{launch.threads.begin(), launch.threads.begin() + sides},
           {launch.block.begin(), launch.block.begin() + (launch.block[0] == 0 ? 0 : sides)}});
    }
    ++kernel.shapes[entry->second].launches;
  }

  const record::Trace& trace_;
  std::map<std::string, record::Id> first_ids_;
  std::map<record::Id, std::size_t> rows_;
  std::map<std::tuple<record::Id, record::Extent, record::Extent>, std::size_t> shapes_;
};

}  // namespace

TraceTally tally_trace(const record::Trace& trace) {
  TraceCounter counter(trace);
  for (const record::Event& event : trace.events) std::visit(counter, event);
  counter.tally.compiles = trace.codes.size();
  for (const record::Code& code : trace.codes)
    counter.tally.compile_nanoseconds += code.nanoseconds;
  return std::move(counter.tally);
}

std::string describe_shapes(const KernelTally& kernel) {
  std::vector<ShapeTally> shapes = kernel.shapes;
  std::ranges::stable_sort(shapes, std::greater(), &ShapeTally::launches);
  Strings texts;
  texts.reserve(shapes.size());
  for (const ShapeTally& shape : shapes)
    texts.push_back(fmt::format("{} / {}{}", fmt::join(shape.threads, "x"),
                                fmt::join(shape.block, "x"), shape.block.empty() ? "auto" : ""));
  return some_of(std::move(texts), 2);
}

std::string api_name(record::Api api) { return api == record::Api::cuda ? "cuda" : "opencl"; }

Strings remarks_on(const record::Trace& trace, const TraceTally& tally) {
  Strings remarks;
  for (const KernelTally& kernel : tally.kernels) {
    for (const ObstacleTally& obstacle : kernel.obstacles) {
      remarks.push_back(fmt::format(
          "Launch {} of {}{} cannot be replayed: {}.", obstacle.first_launch,
          ptx::short_title(ptx::source_name(kernel.name)),
          obstacle.launches > 1 ? ", and " + with_commas(obstacle.launches - 1) + " more," : "",
          obstacle.text));
    }
  }
  remarks.insert(remarks.end(), trace.notes.begin(), trace.notes.end());
  return remarks;
}

std::string remark_on_end(const record::Recording& recording) {
  if (!recording.end) return "The recording was never finished, so its end may be missing.";
  if (recording.end->signal != 0)
    return fmt::format("The program was ended by signal {} ({}).", recording.end->signal,
                       strsignal(static_cast<int>(recording.end->signal)));
  if (recording.end->status == 0) return "";
  return fmt::format("The program ended with status {}.", recording.end->status);
}

}  // namespace twinkern
