#include "runner/pairing/sides/side.hpp"

#include "record/read/kernel_twins.hpp"

namespace twinkern::pairing {

std::string Side::kernel_title(record::Id kernel) const {
  return title + "'s " + record::plain_kernel_name(trace.kernel(kernel).name);
}

const Parameter& Side::parameter(const record::Launch& launch, std::size_t index) const {
  static const Parameter unknown;
  const Parameters& all = code->parameters(launch.kernel);
  return index < all.size() ? all[index] : unknown;
}

}  // namespace twinkern::pairing
