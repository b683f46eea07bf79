#pragma once

#include "core/workload/workload.hpp"

// The operands of kernels_cuda/ieee.cu, and what its results say. T is float or double.
namespace twinkern::ieee {

inline constexpr std::size_t edge_operands = 20;
inline constexpr std::size_t edge_results = 41;
inline constexpr std::size_t roundings = 4;
inline constexpr std::size_t functions = 6;

/// What a device does is a finding. A result that no arithmetic gives is a fault, in `check`.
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

/// Random arguments, and the functions' values in a wider type.
template <class T>
class Arguments {
 public:
  Arguments(std::size_t count, std::uint64_t seed);
  /// The names of the observations end in `suffix`.
  void read(const std::vector<T>& results, const std::string& suffix, Findings& findings) const;

  std::vector<T> inputs;  ///< every x, then every y

 private:
  /// 64 bits resolve a 2,000th of an ulp of f64.
  using Wider = std::conditional_t<sizeof(T) == 4, double, long double>;

  std::vector<Wider> exact_;
  std::vector<double> spacings_;  ///< of T, at each exact value
};

template <class T>
constexpr const char* width_of = sizeof(T) == 4 ? "f32" : "f64";

}  // namespace twinkern::ieee
