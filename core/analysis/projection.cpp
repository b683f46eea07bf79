#include "core/analysis/projection.hpp"

#include <algorithm>

namespace twinkern {

std::optional<double> projected_step_s(const Breakdown& measured, Overlap overlap, const Dim3& grid,
                                       const Cut& cut) {
  const auto nx = static_cast<double>(grid[0]);
  const double row_bytes = nx * static_cast<double>(measured.cell_bytes);
  bool is_known = true;
  const auto time_s = [&](const Cost& cost, double latency_s, double amount) {
    if (amount == 0) return 0.0;
    is_known = is_known && cost.amount > 0;
    return cost.latency_s + std::max(cost.time_s - latency_s, 0.0) * amount / cost.amount;
  };
  const auto device = [&](double rows) {
    return time_s(measured.device, measured.device.latency_s, rows * nx);
  };
  const auto host = [&](double rows) {
    return time_s(measured.host, measured.host.latency_s, rows * nx);
  };
  // The measured time covers copies in both directions, so it holds two latencies.
  const auto copy = [&](double rows) {
    return time_s(measured.copies, 2 * measured.copies.latency_s, rows * row_bytes);
  };

  // The slowest rank has the largest part, and a neighbour wherever there can be one.
  const auto ny = static_cast<double>(share_of(grid[1], cut.y, 0).size());
  const auto nz = static_cast<double>(share_of(grid[2], cut.z, 0).size());
  const auto sides_y = static_cast<double>(std::min<std::int64_t>(cut.y - 1, 2));
  const auto sides_z = static_cast<double>(std::min<std::int64_t>(cut.z - 1, 2));
  const double inner_y = std::max(ny - sides_y, 0.0);
  const double inner_z = std::max(nz - sides_z, 0.0);
  const double sent = sides_y * nz + sides_z * ny;
  const double exchange_s =
      time_s(measured.exchange, measured.exchange.latency_s, sent * row_bytes);
  const double slabs_y = (ny - inner_y) * nz;
  const double slabs_z = inner_y * (nz - inner_z);
  const double inner = inner_y * inner_z;

  double step_s = 0;
  if (overlap == Overlap::gpu_only) {
    step_s = device(ny * nz) + copy(ny * nz - inner) + exchange_s + copy(sent);
  } else if (overlap == Overlap::hybrid_yz) {
    step_s =
        std::max(device(inner), host(slabs_y + slabs_z) + exchange_s + copy(slabs_y + slabs_z)) +
        copy(std::min(sides_y * inner_z + sides_z * inner_y, inner));
  } else {
    const double ready_s = std::max(host(slabs_y), device(slabs_z) + copy(slabs_z));
    step_s = std::max(device(slabs_z + inner),
                      ready_s + exchange_s + copy(slabs_y + sides_z * inner_y)) +
             copy(std::min(sides_y * inner_z, inner));
  }
  return is_known ? std::optional(step_s) : std::nullopt;
}

}  // namespace twinkern
