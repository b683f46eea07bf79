#pragma once

#include <map>
#include <string>

namespace twinkern {

/// `host_api` is the `api` of the OpenMP baseline, and of the device of every baseline on the host.
inline constexpr const char* host_api = "openmp";

/// Maps each baseline's library to the API whose device and buffers it works on. Stored results
/// give the library as a case's `api`, so reports need this table without any back end.
inline const std::map<std::string, std::string>& baseline_libraries() {
  static const std::map<std::string, std::string> apis{
      {"cublas", "cuda"},   {"cusparse", "cuda"},   {"cufft", "cuda"}, {"clblast", "opencl"},
      {host_api, host_api}, {"openblas", host_api}, {"fftw", host_api}};
  return apis;
}

inline bool is_baseline(const std::string& api) { return baseline_libraries().contains(api); }

/// Gives the API that a library works on, and any other API itself.
inline std::string api_under(const std::string& api) {
  return is_baseline(api) ? baseline_libraries().at(api) : api;
}

}  // namespace twinkern
