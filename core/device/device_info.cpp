#include "core/device/device_info.hpp"

#include <fmt/core.h>

namespace twinkern {
namespace {

void require_within(const char* what, const Dim3& wanted, const Dim3& limit) {
  for (std::size_t axis = 0; axis < wanted.size(); ++axis) {
    if (wanted[axis] <= limit[axis]) continue;
    throw Unsupported(fmt::format("{} {} is {} long in {}; the device allows {}", what,
                                  format_dim(wanted), wanted[axis], "xyz"[axis], limit[axis]));
  }
}

}  // namespace

std::string format_dim(const Dim3& dim) {
  if (dim == own_blocks) return own_blocks_name;
  if (dim[2] != 1) return fmt::format("{}x{}x{}", dim[0], dim[1], dim[2]);
  if (dim[1] != 1) return fmt::format("{}x{}", dim[0], dim[1]);
  return std::to_string(dim[0]);
}

Dim3 blocks_for(const Dim3& threads, const Dim3& block) {
  Dim3 grid{};
  for (std::size_t axis = 0; axis < grid.size(); ++axis) {
    grid[axis] = (threads[axis] + block[axis] - 1) / block[axis];
  }
  return grid;
}

bool same_hardware(const DeviceInfo& a, const DeviceInfo& b) {
  if (a.api == b.api) return a.selector == b.selector;
  if (a.uuid.empty() || b.uuid.empty()) return false;
  return a.uuid == b.uuid || a.card_uuid == b.uuid || a.uuid == b.card_uuid;
}

bool uses_host_memory(const DeviceInfo& device) {
  return device.kind != DeviceKind::gpu || device.integrated;
}

int gpu_architecture(const DeviceInfo& device) {
  return device.kind == DeviceKind::gpu ? device.architecture : 0;
}

void require_block(const DeviceInfo& device, const Dim3& block) {
  const std::uint64_t threads = block[0] * block[1] * block[2];
  if (threads > device.max_block_threads) {
    throw Unsupported(fmt::format("block {} has {} threads; the device allows {}",
                                  format_dim(block), threads, device.max_block_threads));
  }
  require_within("block", block, device.max_block);
}

void require_launch(const DeviceInfo& device, const Dim3& grid, const Dim3& block,
                    std::uint64_t shared_bytes) {
  require_block(device, block);
  require_within("grid", grid, device.max_grid);
  if (shared_bytes > device.shared_bytes) {
    throw Unsupported(fmt::format("needs {} bytes of shared memory a block; the device has {}",
                                  shared_bytes, device.shared_bytes));
  }
}

void require_kernel_block(const std::string& kernel, const Dim3& block, std::uint64_t max_threads) {
  const std::uint64_t threads = block[0] * block[1] * block[2];
  if (threads <= max_threads) return;
  throw Unsupported(fmt::format("block {} has {} threads; the device allows {} for {}",
                                format_dim(block), threads, max_threads, kernel));
}

std::string format_uuid(const std::array<unsigned char, 16>& bytes) {
  std::string text;
  for (std::size_t i = 0; i < bytes.size(); ++i) {
    if (i == 4 || i == 6 || i == 8 || i == 10) text += '-';
    text += fmt::format("{:02x}", bytes[i]);
  }
  return text;
}

}  // namespace twinkern
