#include "ptx_tools/diff/pairing.hpp"

#include "ptx_tools/parse/names.hpp"

namespace twinkern::ptx {
namespace {

/// Each round pairs by one form of a candidate's name, from the most reliable form to the least.
constexpr std::size_t rounds = 5;
using Names = std::array<std::string, rounds>;

Names names_of(const Candidate& candidate) {
  const std::string kind = candidate.is_entry ? "entry " : "other ";
  if (candidate.content.empty()) return {kind + candidate.name};
  const std::string demangled = demangle(candidate.name);
  const std::string plain = plain_name(demangled);
  return {kind + candidate.name, kind + without_signature(demangled),
          kind + plain + '\n' + candidate.content, kind + plain, kind + candidate.content};
}

}  // namespace

std::vector<std::uint32_t> pair_up(const Both<std::vector<Candidate>>& sides) {
  Both<std::vector<Names>> names;
  for (const int side : {0, 1}) {
    for (const Candidate& candidate : sides[side]) names[side].push_back(names_of(candidate));
  }
  std::vector<std::uint32_t> partners(sides[0].size(), none);
  for (std::size_t round = 0; round < rounds; ++round) {
    std::unordered_map<std::string, Both<std::vector<std::uint32_t>>> groups;
    for (const int side : {0, 1}) {
      for (std::uint32_t i = 0; i < names[side].size(); ++i) {
        if (!names[side][i][round].empty()) groups[names[side][i][round]][side].push_back(i);
      }
    }
    for (const auto& [name, group] : groups) {
      // Unequal groups, such as two instances of a template and one plain kernel, stay unpaired,
      // since any choice would be a guess.
      if (group[0].size() != group[1].size()) continue;
      for (std::size_t i = 0; i < group[0].size(); ++i) {
        partners[group[0][i]] = group[1][i];
        names[0][group[0][i]] = names[1][group[1][i]] = {};
      }
    }
  }
  return partners;
}

}  // namespace twinkern::ptx
