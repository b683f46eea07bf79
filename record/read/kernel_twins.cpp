#include "record/read/kernel_twins.hpp"

#include <set>

#include "core/util/align_in_order.hpp"
#include "ptx_tools/parse/names.hpp"

namespace twinkern::record {
namespace {

/// Equal names give 4, and each other sign 1 or 2. Twins need more than one weak sign.
constexpr double least_score = 1.9;

struct KernelUse {
  Id kernel = 0;
  std::string name;
  std::uint64_t launches = 0;
  std::uint64_t threads = 0;
  std::set<std::uint64_t> sizes{};
  std::size_t buffers = 0;
  bool is_read_after = false;  ///< The host reads a buffer that this kernel was the last to take.
};

KernelUse first_use(const Trace& trace, const Launch& launch) {
  const auto [x, y, z] = launch.threads;
  KernelUse use{trace.first_of_name(launch.kernel),
                plain_kernel_name(trace.kernel(launch.kernel).name), 0, x * y * z};
  for (const Argument& argument : launch.arguments) {
    if (!argument.name.empty()) continue;
    use.buffers += argument.pointers.size();
    for (const Pointer& pointer : argument.pointers)
      use.sizes.insert(trace.allocation(pointer.place.allocation).bytes);
  }
  return use;
}

std::vector<KernelUse> uses_in(const Trace& trace) {
  std::vector<KernelUse> uses;
  std::map<Id, std::size_t> by_kernel;
  std::map<Id, std::size_t> latest_by_allocation;
  for (const Event& event : trace.events) {
    const auto* copy = std::get_if<Transfer>(&event);
    if (copy != nullptr && copy->direction == Direction::from_device &&
        latest_by_allocation.contains(copy->from.allocation))
      uses[latest_by_allocation[copy->from.allocation]].is_read_after = true;
    const auto* launch = std::get_if<LaunchEvent>(&event);
    if (launch == nullptr) continue;
    const auto [entry, is_new] =
        by_kernel.try_emplace(trace.first_of_name(launch->kernel), uses.size());
    if (is_new) uses.push_back(first_use(trace, *launch));
    ++uses[entry->second].launches;
    for (const Argument& argument : launch->arguments) {
      for (const Pointer& pointer : argument.pointers)
        latest_by_allocation[pointer.place.allocation] = entry->second;
    }
  }
  return uses;
}

/// A port may have half or twice the precision.
double likeness_of_sizes(const KernelUse& a, const KernelUse& b) {
  const auto shared = std::ranges::count_if(a.sizes, [&](std::uint64_t size) {
    return b.sizes.contains(size) || b.sizes.contains(2 * size) || b.sizes.contains(size / 2);
  });
  return static_cast<double>(shared) /
         static_cast<double>(std::max<std::size_t>({a.sizes.size(), b.sizes.size(), 1}));
}

double score_of_twins(const KernelUse& a, const KernelUse& b) {
  const double names = likeness_of_names(a.name, b.name);
  // The sides may round their threads up to different blocks.
  const bool has_like_threads =
      std::max(a.threads, b.threads) - std::min(a.threads, b.threads) < 1024;
  // These signs only choose among rivals, since ports often differ in them.
  const double against =
      (a.buffers != b.buffers ? 0.2 : 0) + (a.is_read_after != b.is_read_after ? 0.3 : 0);
  return 4 * names * names + (a.launches == b.launches ? 1 : 0) + (has_like_threads ? 0.75 : 0) +
         1.5 * likeness_of_sizes(a, b) - against;
}

std::string telling_part(const std::string& name) {
  std::string part = lower(name);
  for (const char* word : {"opencl", "cuda", "kernel", "gpu", "ocl", "_"})
    part = replace_all(part, word, "");
  return part;
}

}  // namespace

std::string plain_kernel_name(const std::string& name) {
  return ptx::plain_name(ptx::demangle(name));
}

double likeness_of_names(const std::string& a, const std::string& b) {
  const auto letter_pairs = [](const std::string& name) {
    const std::string part = ' ' + telling_part(name) + ' ';
    std::set<std::string> pairs;
    for (std::size_t i = 0; i + 1 < part.size(); ++i) pairs.insert(part.substr(i, 2));
    return pairs;
  };
  const std::set<std::string> of_a = letter_pairs(a);
  const std::set<std::string> of_b = letter_pairs(b);
  const auto shared =
      std::ranges::count_if(of_a, [&](const std::string& pair) { return of_b.contains(pair); });
  return 2 * static_cast<double>(shared) / static_cast<double>(of_a.size() + of_b.size());
}

std::vector<std::pair<Id, Id>> pair_kernels(const Trace& a, const Trace& b) {
  const std::vector<KernelUse> of_a = uses_in(a);
  const std::vector<KernelUse> of_b = uses_in(b);
  if (of_a.size() == 1 && of_b.size() == 1) return {{of_a[0].kernel, of_b[0].kernel}};
  std::vector<std::pair<Id, Id>> twins;
  for (const auto& [i, j] : align_in_order(of_a.size(), of_b.size(), [&](auto one, auto other) {
         return score_of_twins(of_a[one], of_b[other]) - least_score;
       }))
    twins.emplace_back(of_a[i].kernel, of_b[j].kernel);
  // Kernels of one name are twins even where the programs launch them in another order.
  for (const KernelUse& one : of_a) {
    const auto other = std::ranges::find(of_b, one.name, &KernelUse::name);
    if (std::ranges::count(of_a, one.name, &KernelUse::name) != 1 ||
        std::ranges::count(of_b, one.name, &KernelUse::name) != 1)
      continue;
    std::erase_if(twins, [&](const auto& twin) {
      return twin.first == one.kernel || twin.second == other->kernel;
    });
    twins.emplace_back(one.kernel, other->kernel);
  }
  std::ranges::sort(twins);
  return twins;
}

}  // namespace twinkern::record
