#pragma once

#include "core/workload/workload.hpp"

// These functions make the operands of kernels_cuda/ieee.cu and interpret its results. T is float
// or double.
namespace twinkern::ieee {

inline constexpr std::size_t edge_operands = 20;
inline constexpr std::size_t edge_results = 41;
inline constexpr std::size_t roundings = 4;
inline constexpr std::size_t functions = 6;

/// What a device's arithmetic does goes into `observed`. Only a result that no arithmetic could
/// give fails `verification`.
struct Findings {
  Params observed;
  Verification verification;
};

template <class T>
std::vector<T> edge_inputs();
template <class T>
std::vector<std::int64_t> whole_inputs();
template <class T>
void read_edges(const std::vector<T>& results, Findings& findings);

/// Arguments holds random operands, and the functions' values at them in a wider type.
template <class T>
class Arguments {
 public:
  Arguments(std::size_t count, std::uint64_t seed);
  /// Compares the results with the exact values. The observations' names end in `suffix`.
  void read(const std::vector<T>& results, const std::string& suffix, Findings& findings) const;

  std::vector<T> inputs;  ///< This holds every x, and then every y.

 private:
  /// The 64-bit significand of long double resolves about 1/2,000 of an ulp of f64.
  using Wider = std::conditional_t<sizeof(T) == 4, double, long double>;

  std::vector<Wider> exact_;
  std::vector<double> spacings_;  ///< Each is the ulp of T at the exact value of the same index.
};

template <class T>
constexpr const char* width_of = sizeof(T) == 4 ? "f32" : "f64";

}  // namespace twinkern::ieee
