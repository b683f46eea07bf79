#include "core/verify/verification.hpp"

#include <fmt/core.h>

namespace twinkern {

std::string Verification::in_unit(double amount) const {
  if (amount == 0 || unit.empty() || !std::isfinite(amount)) return fmt::format("{:.2g}", amount);
  return ulp > 0 ? format_ulps(amount / ulp) : fmt::format("{:.2g} {}", amount, unit);
}

std::string format_ulps(double ulps) {
  if (std::isinf(ulps)) return "infinitely many ulps";
  const std::string number =
      ulps < 10 || ulps >= 1e6 ? fmt::format("{:.2g}", ulps) : fmt::format("{:.0f}", ulps);
  return number + (number == "1" ? " ulp" : " ulps");
}

}  // namespace twinkern
