#pragma once

#include <filesystem>

#include "core/results/check_result.hpp"
#include "emulator/run/warp.hpp"

namespace twinkern::emulator {

/// A Site is the index of the op at whose line something is reported.
using Site = std::uint32_t;

/// Toolkits are installed in many ways, so their folders are told by what they hold.
bool is_toolkit_header(const std::filesystem::path& file);

/// Sites tell which line of the user's an op belongs to. That is the innermost line outside the
/// toolkit's headers, through both inlined and real calls.
class Sites {
 public:
  explicit Sites(const KernelCode& code);

  [[nodiscard]] Site of(const Op& op, const Warp& warp) const;
  /// An op without a source line has its line of the PTX, and no file.
  [[nodiscard]] SourcePlace place(Site site) const;
  /// Tells whether the op comes from the code of CUB's merges.
  [[nodiscard]] bool is_in_cub_merge(const Op& op) const;

 private:
  /// Gives an index into KernelCode::source_lines, or `no_source`.
  [[nodiscard]] std::uint32_t users_line(Site site) const;

  const KernelCode& code_;
  std::vector<bool> is_users_;  ///< There is a flag for each source line.
};

/// Gives the op of the kernel itself that is, or has called, this op.
const Op& op_in_kernel(const Op& op, const Warp& warp);

}  // namespace twinkern::emulator
