#include "core/workload/workload.hpp"

#include <stdexcept>

namespace twinkern {

const Workload& find_workload(const Catalogue& catalogue, const std::string& name) {
  Strings names;
  for (const auto& workload : catalogue) {
    const WorkloadInfo info = workload->info();
    if (info.name == name || (info.pair && info.pair->path == name)) return *workload;
    names.push_back(info.name);
  }
  throw InputError(unknown_name("workload", name, names));
}

bool has_workload(const Catalogue& catalogue, const std::string& name) {
  return std::ranges::any_of(catalogue,
                             [&](const auto& each) { return each->info().name == name; });
}

void allocate_buffers(Device& device, const Plan& plan, Buffers& buffers) {
  for (const auto& [name, size] : plan.buffers) {
    const auto bytes = static_cast<std::size_t>(size);
    if (!buffers.contains(name)) buffers.emplace(name, device.allocate(bytes));
    if (buffers.at(name)->bytes() != bytes) {
      throw std::logic_error("the variants of a workload give two sizes for the buffer " + name);
    }
  }
}

}  // namespace twinkern
