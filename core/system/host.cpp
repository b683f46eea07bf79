#include "core/system/host.hpp"

#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>

#include "core/system/files.hpp"
#include "core/util/text.hpp"

namespace twinkern {
namespace {

/// Gives the rest of the first line that starts with `key`, or "" where none does.
std::string after_key(const Path& path, std::string_view key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.starts_with(key)) return trim(line.substr(key.size()));
  }
  return {};
}

std::uint64_t number_after(const Path& path, std::string_view key = "") {
  return std::strtoull(after_key(path, key).c_str(), nullptr, 10);
}

}  // namespace

std::string host_system() {
  utsname names{};
  uname(&names);
  std::string distribution = after_key("/etc/os-release", "PRETTY_NAME=");
  std::erase(distribution, '"');
  return fmt::format("{}, {} {}", distribution, names.sysname, names.machine);
}

std::string host_cpu() {
  const std::string line = after_key("/proc/cpuinfo", "model name");
  return line.empty() ? "CPU" : trim(line.substr(1));
}

std::uint64_t host_available_bytes() {
  std::uint64_t available = number_after("/proc/meminfo", "MemAvailable:") * 1024;
  const auto cap = [&](std::uint64_t limit, std::uint64_t used) {
    if (limit > 0) available = std::min(available, limit - std::min(limit, used));
  };
  // A batch system sets the limit on the job's group, some levels above the process's own.
  Path group = "/sys/fs/cgroup";
  for (const std::string& level : split(after_key("/proc/self/cgroup", "0::"), '/')) {
    group /= level;
    cap(number_after(group / "memory.max"), number_after(group / "memory.stat", "anon "));
  }
  cap(number_after("/sys/fs/cgroup/memory/memory.limit_in_bytes"),
      number_after("/sys/fs/cgroup/memory/memory.stat", "total_rss "));
  return available;
}

std::uint64_t host_cache_bytes() {
  return std::max({0L, sysconf(_SC_LEVEL2_CACHE_SIZE), sysconf(_SC_LEVEL3_CACHE_SIZE)});
}

}  // namespace twinkern
