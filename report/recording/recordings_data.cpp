#include <fmt/core.h>

#include "core/util/json.hpp"
#include "ptx_tools/parse/names.hpp"
#include "report/document/csv.hpp"
#include "report/recording/side_by_side.hpp"

namespace twinkern {
namespace {

double seconds_in(std::uint64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

Json recorded_kernel_json(const KernelTally& kernel, std::size_t row) {
  Json shapes = Json::array();
  for (const ShapeTally& shape : kernel.shapes)
    shapes.push_back(
        {{"threads", shape.threads}, {"block", shape.block}, {"launches", shape.launches}});
  Json obstacles = Json::array();
  for (const ObstacleTally& each : kernel.obstacles)
    obstacles.push_back(
        {{"text", each.text}, {"first_launch", each.first_launch}, {"launches", each.launches}});
  return {{"name", ptx::source_name(kernel.name)},
          {"symbol", kernel.name},
          {"row", row + 1},
          {"launches", kernel.launches},
          {"stored", kernel.stored},
          {"timed", kernel.timed},
          {"device_s", seconds_in(kernel.nanoseconds)},
          {"shapes", shapes},
          {"obstacles", obstacles}};
}

Json recorded_side_json(const SideBySide& table, std::size_t index) {
  const RecordedSide& side = table.sides[index];
  Json kernels = Json::array();
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    if (const KernelTally* kernel = table.rows[row][index])
      kernels.push_back(recorded_kernel_json(*kernel, row));
  }
  Json copies;
  auto tally = side.tally.copies.begin();
  for (const char* direction : {"to_device", "from_device", "on_device", "fill"}) {
    copies[direction] = {{"count", tally->count}, {"bytes", tally->bytes}};
    ++tally;
  }
  return {{"recording", side.recording->path.string()},
          {"program", side.program()},
          {"api", side.api()},
          {"devices", side.tally.devices},
          {"kernels", kernels},
          {"copies", copies},
          {"compiles", side.tally.compiles},
          {"compile_s", seconds_in(side.tally.compile_nanoseconds)},
          {"remarks", side.remarks()}};
}

}  // namespace

std::string recordings_to_json(const SideBySide& table) {
  Json programs = Json::array();
  for (std::size_t i = 0; i < table.sides.size(); ++i)
    programs.push_back(recorded_side_json(table, i));
  return dump_json({{"caveat", recorded_times_caveat}, {"programs", programs}}, 1) + '\n';
}

std::string recordings_to_csv(const SideBySide& table) {
  std::string out = "row,recording,api,kernel,launches,stored,timed,device_s,shapes,obstacles\n";
  for (std::size_t row = 0; row < table.rows.size(); ++row) {
    for (std::size_t side = 0; side < table.sides.size(); ++side) {
      const KernelTally* kernel = table.rows[row][side];
      if (kernel == nullptr) continue;
      Strings obstacles;
      for (const ObstacleTally& obstacle : kernel->obstacles) obstacles.push_back(obstacle.text);
      out += csv_line({std::to_string(row + 1), table.sides[side].label, table.sides[side].api(),
                       ptx::source_name(kernel->name), std::to_string(kernel->launches),
                       std::to_string(kernel->stored), std::to_string(kernel->timed),
                       kernel->timed == 0 ? "" : fmt::format("{}", seconds_in(kernel->nanoseconds)),
                       describe_shapes(*kernel), join(obstacles, "; ")});
    }
  }
  return out;
}

}  // namespace twinkern
