#include "runner/profile/profile_tally.hpp"

#include <set>

#include "ptx_tools/parse/names.hpp"

namespace twinkern {
namespace {

using CountsByPlace = std::map<source::Place, LineProfile>;

void add_counts(LineProfile& sum, const LineProfile& counts) {
  sum.samples += counts.samples;
  sum.instructions += counts.instructions;
  sum.global_sectors += counts.global_sectors;
  sum.excess_global_sectors += counts.excess_global_sectors;
  sum.shared_wavefronts += counts.shared_wavefronts;
  sum.bank_conflicts += counts.bank_conflicts;
  sum.local_accesses += counts.local_accesses;
  for (const auto& [reason, samples] : counts.stalls) sum.stalls[reason] += samples;
}

KernelProfile kernel_profile(const std::string& kernel, const CountsByPlace& counts,
                             const source::Sources& sources) {
  KernelProfile profile{kernel};
  for (const auto& [place, sum] : counts) {
    if (sum.samples + sum.instructions == 0) continue;
    LineProfile& line = profile.lines.emplace_back(sum);
    line.file = place.file;
    line.line = place.line;
    line.text = trim(sources.text_at(place));
  }
  std::ranges::stable_sort(profile.lines, std::greater(), [](const LineProfile& line) {
    return std::pair(line.samples, line.instructions);
  });
  return profile;
}

/// Nsight Compute may show other functions behind the kernel's own code, or leave out its padding.
bool is_launch_of(const SampledKernel& launch, const std::string& kernel,
                  const std::vector<PlacedInstruction>& code) {
  const auto root = [](const std::string& opcode) { return opcode.substr(0, opcode.find('.')); };
  if (launch.name != kernel) return false;
  for (std::size_t i = 0; i < std::min(code.size(), launch.instructions.size()); ++i) {
    if (root(code[i].opcode) != root(launch.instructions[i].opcode)) return false;
  }
  return true;
}

std::vector<ListedLine> listed_code(const LineTable& table, const std::string& kernel) {
  std::vector<ListedLine> lines;
  if (!table.contains(kernel)) return lines;
  for (const PlacedInstruction& each : table.at(kernel)) {
    if (each.opcode != "NOP")
      lines.push_back({each.text, each.place.file, each.place.line, each.executed});
  }
  return lines;
}

/// Lists each function that has code in the kernel, and any other line that has.
std::vector<ListedLine> listed_source(const ProfiledCase& profiled, const KernelListing& listing) {
  std::set<source::Place> places;
  for (const auto* code : {&listing.ptx, &listing.sass}) {
    for (const ListedLine& line : *code) places.insert({line.file, line.line});
  }
  std::vector<ListedLine> listed;
  for (const source::File& file : profiled.sources.files()) {
    for (const source::Function& function : file.functions) {
      const source::Place first{file.path, file.at(function.head.first).line};
      const source::Place last{file.path, file.at(function.body.end).line};
      if (last < first || places.lower_bound(first) == places.upper_bound(last)) continue;
      for (std::uint64_t line = first.line; line <= last.line; ++line)
        places.insert({file.path, line});
    }
    std::uint64_t number = 0;
    for (const std::string& text : split(file.text, '\n')) {
      if (places.contains({file.path, ++number})) listed.push_back({text, file.path, number});
    }
  }
  return listed;
}

}  // namespace

std::vector<KernelProfile> tally_samples(ProfiledCase& profiled,
                                         std::vector<SampledKernel>& sampled) {
  std::vector<KernelProfile> kernels;
  for (const KernelRecord& record : profiled.original.result.kernels) {
    std::vector<PlacedInstruction>& code = profiled.sass[record.name];
    const auto launch = std::ranges::find_if(
        sampled, [&](const SampledKernel& each) { return is_launch_of(each, record.name, code); });
    // A program may hold a kernel that only its verification launches.
    if (launch == sampled.end()) continue;
    CountsByPlace counts;
    for (std::size_t i = 0; i < launch->instructions.size(); ++i) {
      const LineProfile& own = launch->instructions[i].counts;
      if (i < code.size()) code[i].executed = own.samples;
      add_counts(counts[i < code.size() ? code[i].place : source::Place()], own);
    }
    kernels.push_back(kernel_profile(record.name, counts, profiled.sources));
    sampled.erase(launch);
  }
  if (kernels.empty()) throw Unsupported("Nsight Compute saw no launch of this machine code");
  return kernels;
}

std::vector<KernelProfile> tally_blocks(ProfiledCase& profiled,
                                        const std::vector<HotBlock>& blocks) {
  std::map<std::uint64_t, const HotBlock*> by_last_line;
  for (const HotBlock& block : blocks) by_last_line[block.last_line] = &block;
  std::vector<KernelProfile> kernels;
  for (const KernelRecord& record : profiled.original.result.kernels) {
    CountsByPlace counts;
    for (PlacedInstruction& instruction : profiled.ptx[record.name]) {
      const auto block = by_last_line.lower_bound(instruction.number);
      if (block == by_last_line.end() || block->second->first_line > instruction.number) continue;
      LineProfile& sum = counts[instruction.place];
      sum.instructions += instruction.executed = block->second->entries;
      if (instruction.group.space == ptx::Space::local) sum.local_accesses += instruction.executed;
    }
    if (!counts.empty()) kernels.push_back(kernel_profile(record.name, counts, profiled.sources));
  }
  return kernels;
}

std::vector<KernelListing> listings_of(const ProfiledCase& profiled, const Profile& profile) {
  std::vector<KernelListing> listings;
  for (const KernelProfile& kernel : profile.kernels) {
    KernelListing listing{kernel.name,
                          {},
                          listed_code(profiled.ptx, kernel.name),
                          listed_code(profiled.sass, kernel.name)};
    listing.source = listed_source(profiled, listing);
    for (ListedLine& line : listing.source) {
      const auto counted = std::ranges::find_if(kernel.lines, [&](const LineProfile& each) {
        return each.line == line.line && each.file == line.file;
      });
      if (counted != kernel.lines.end()) line.weight = counted->weight(profile.has_samples());
    }
    listings.push_back(std::move(listing));
  }
  return listings;
}

}  // namespace twinkern
