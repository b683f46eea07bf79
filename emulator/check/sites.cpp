#include "emulator/check/sites.hpp"

namespace twinkern::emulator {

bool is_toolkit_header(const std::filesystem::path& file) {
  // The headers that are built into NVRTC and clang have such names.
  if (file.filename().string().starts_with("__")) return true;
  std::error_code ignored;
  for (auto folder = file.parent_path(); folder.has_relative_path();
       folder = folder.parent_path()) {
    for (const char* header : {"cuda_runtime.h", "crt/host_defines.h", "cub/version.cuh"}) {
      if (exists(folder / header, ignored)) return true;
    }
  }
  return false;
}

Sites::Sites(const KernelCode& code) : code_(code) {
  std::map<std::string, bool> is_users_file;
  for (const SourceLine& line : code.source_lines) {
    const auto [known, is_new] = is_users_file.try_emplace(line.file);
    if (is_new) known->second = !is_toolkit_header(line.file);
    is_users_.push_back(known->second);
  }
}

std::uint32_t Sites::users_line(Site site) const {
  std::uint32_t line = code_.details[site].source;
  while (line != no_source && !is_users_[line]) line = code_.source_lines[line].inlined_at;
  return line;
}

Site Sites::of(const Op& op, const Warp& warp) const {
  Site site = code_.index_of(op);
  for (const Frame* frame = warp.frame; frame->call != nullptr; frame = frame->caller) {
    if (users_line(site) != no_source) return site;
    site = code_.index_of(*frame->call);
  }
  return site == code_.index_of(op) || users_line(site) != no_source ? site : code_.index_of(op);
}

SourcePlace Sites::place(Site site) const {
  const OpDetails& op = code_.details[site];
  const std::uint32_t users = users_line(site);
  const std::uint32_t line = users == no_source ? op.source : users;
  if (line == no_source) return {"", op.ptx_line};
  return {code_.source_lines[line].file, code_.source_lines[line].line};
}

bool Sites::is_in_cub_merge(const Op& op) const {
  for (std::uint32_t line = op.details->source; line != no_source && !is_users_[line];
       line = code_.source_lines[line].inlined_at) {
    const std::string& file = code_.source_lines[line].file;
    if (file.find("merge", file.rfind("/cub/")) != std::string::npos) return true;
  }
  return false;
}

const Op& op_in_kernel(const Op& op, const Warp& warp) {
  const Op* outermost = &op;
  for (const Frame* frame = warp.frame; frame->call != nullptr; frame = frame->caller)
    outermost = frame->call;
  return *outermost;
}

}  // namespace twinkern::emulator
