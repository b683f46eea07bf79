#pragma once

#include <chrono>
#include <cstdint>
#include <string>

namespace twinkern {

std::string host_system();
std::string host_cpu();
/// Gives what can be allocated now without swapping, within this process's control group.
std::uint64_t host_available_bytes();
/// Gives the size of the largest processor cache, or 0 where the system does not tell.
std::uint64_t host_cache_bytes();

class Stopwatch {
 public:
  [[nodiscard]] double elapsed_s() const {
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start_).count();
  }

 private:
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

}  // namespace twinkern
