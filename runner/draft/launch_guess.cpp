#include "runner/draft/launch_guess.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <regex>

#include "core/workload/case_spec.hpp"
#include "runner/draft/name_hints.hpp"

namespace twinkern::draft {
namespace {

using BlockSides = std::vector<std::uint64_t>;

constexpr std::uint64_t most_threads_anywhere = 1024;

std::uint64_t threads_in(const BlockSides& sides) {
  return std::reduce(sides.begin(), sides.end(), std::uint64_t{1}, std::multiplies());
}

std::size_t dimensions_of(const Outline& outline) {
  std::size_t dimensions = 1;
  for (const DraftSide& side : outline.sides) {
    const SourceKernel& kernel = side.kernel.compiled;
    dimensions = std::max(dimensions, kernel.dimensions);
    const auto block = kernel.required_block.value_or(std::array<std::uint64_t, 3>{});
    for (std::size_t axis = dimensions; axis < block.size(); ++axis) {
      if (block.at(axis) > 1) dimensions = axis + 1;
    }
  }
  return dimensions;
}

/// Gives the block that a macro such as BLOCK_SIZE suggests, or no sides.
BlockGuess block_from_macros(const DraftSide& side, std::size_t dimensions, bool only_in_body) {
  BlockGuess block;
  for (const auto& [name, text] : side.kernel.macros) {
    std::smatch digits;
    if (!names_block_side(name) || side.source->is_guessed(name) ||
        (only_in_body && !contains(side.kernel.body, name)) ||
        !std::regex_match(text, digits, std::regex(R"(\(*([1-9]\d{0,3})[uU]?\)*)")))
      continue;
    const std::uint64_t length = std::stoul(digits.str(1));
    if (block.sides.empty()) {
      block = {BlockSides(dimensions, length), fmt::format("{}: from {}", guess_mark, name)};
      if (dimensions == 3) block.sides[2] = 1;
    }
    if (const auto axis = axis_named_by(name); axis && *axis < dimensions)
      block.sides[*axis] = length;
  }
  return threads_in(block.sides) <= most_threads_anywhere ? block : BlockGuess();
}

BlockGuess block_within(std::optional<std::uint64_t> bound, std::size_t dimensions) {
  BlockSides sides = std::array<BlockSides, 3>{{{256}, {16, 16}, {8, 8, 4}}}.at(dimensions - 1);
  if (!bound) return {sides, guess_mark};
  if (dimensions == 1) sides = {std::min(*bound, most_threads_anywhere)};
  // The last of the longest sides is halved, so that rows stay long.
  while (threads_in(sides) > *bound) *std::max_element(sides.rbegin(), sides.rend()) /= 2;
  return {sides, fmt::format("{}: __launch_bounds__ allows {} threads", guess_mark, *bound)};
}

/// Twins get the same block wherever both can take it.
BlockGuess guess_block(const Outline& outline, const DraftSide& side, std::size_t dimensions) {
  const auto required_by = [&](const DraftSide& each) -> BlockGuess {
    const auto& block = each.kernel.compiled.required_block;
    if (!block) return {};
    return {{block->begin(), block->begin() + static_cast<std::ptrdiff_t>(dimensions)},
            "the kernel requires it"};
  };
  if (side.kernel.compiled.required_block) return required_by(side);
  std::optional<std::uint64_t> bound;
  std::vector<BlockGuess> candidates;
  for (const DraftSide& each : outline.sides) {
    if (each.kernel.compiled.most_threads) bound = each.kernel.compiled.most_threads;
    candidates.push_back(required_by(each));
  }
  for (const bool only_in_body : {true, false}) {
    for (const DraftSide& each : outline.sides)
      candidates.push_back(block_from_macros(each, dimensions, only_in_body));
  }
  for (const BlockGuess& block : candidates) {
    if (!block.sides.empty() && threads_in(block.sides) <= bound.value_or(UINT64_MAX)) return block;
  }
  return block_within(bound, dimensions);
}

struct SizeCandidate {
  std::string name;
  int score = 0;
  bool is_multiplied = false;
};

/// Gives the whole numbers that may be sizes, the likeliest first.
std::vector<SizeCandidate> size_candidates(const Outline& outline) {
  std::vector<SizeCandidate> all;
  for (const DraftArg& arg : outline.args) {
    if (arg.first().kind != SourceParameter::Kind::value) continue;
    for (const Leaf& leaf : arg.first().layout.leaves) {
      const std::string name = leaf.name.empty() ? arg.name : last_member_of(leaf.name);
      SizeCandidate each{name, likeness_to_size(name)};
      if (is_real(leaf.type.number) || leaf.is_pointer || leaf.type.lanes * leaf.length > 1 ||
          bytes_of(leaf.type.number) < 4 || each.score < 0 || is_reserved_label(name) ||
          name == "real" || !is_identifier(name))
        continue;
      const Strings& body =
          outline.sides[arg.parameters[Language::cuda] ? 0 : outline.sides.size() - 1].kernel.body;
      if (is_tested_as_bound(body, name)) each.score += 2;
      each.is_multiplied = is_multiplied_in(body, name);
      if (each.score > 0) all.push_back(each);
    }
  }
  std::ranges::stable_sort(all, std::greater(), &SizeCandidate::score);
  return all;
}

void choose_sizes(const Outline& outline, LaunchGuess& launch) {
  const std::vector<SizeCandidate> candidates = size_candidates(outline);
  Strings& sides = launch.sides;
  sides.resize(launch.dimensions);
  if (launch.dimensions == 1 && !candidates.empty()) {
    sides[0] = candidates[0].name;
    launch.has_matrices = candidates[0].is_multiplied;
  }
  for (const SizeCandidate& each : candidates) {
    const auto axis = axis_named_by(each.name);
    if (axis && *axis < sides.size() && sides[*axis].empty()) sides[*axis] = each.name;
  }
  for (const SizeCandidate& each : candidates) {
    const auto is_same = [&](const std::string& side) { return lower(side) == lower(each.name); };
    const auto empty = std::ranges::find(sides, "");
    if (empty != sides.end() && !axis_named_by(each.name) && std::ranges::none_of(sides, is_same))
      *empty = each.name;
  }
  const auto named = std::ranges::find_if_not(sides, &std::string::empty);
  const std::string usual = named == sides.end() ? "n" : *named;
  std::ranges::replace(sides, std::string(), usual);
  launch.buffer_sides = sides;
  for (const SizeCandidate& each : candidates) {
    if (launch.buffer_sides.size() != 2 || axis_named_by(each.name) != 2) continue;
    launch.buffer_sides.push_back(each.name);
    launch.values[each.name] = "8";
  }
}

/// Sizes are whole blocks, since a kernel need not test its index.
void choose_values(LaunchGuess& launch) {
  std::uint64_t unit = 1;
  for (const BlockGuess& block : launch.blocks) {
    for (const std::uint64_t side : block.sides) unit = std::lcm(unit, side);
  }
  const auto about = [&](std::uint64_t size) { return (size + unit - 1) / unit * unit; };
  std::string value = std::to_string(about(launch.dimensions == 3 ? 64 : 512));
  if (launch.dimensions == 1 && !launch.has_matrices)
    value = fmt::format("[{}, {}]", about(4096), about(1U << 20U));
  for (const std::string& side : launch.sides) launch.values[side] = value;
}

}  // namespace

std::string LaunchGuess::whole_number(const std::string& name) const {
  for (const std::string& side : buffer_sides) {
    if (lower(side) == lower(name)) return side;
  }
  if (names_offset(name)) return "0";
  // Beside a matrix, a further size is likely a pitch or an inner length.
  return (dimensions > 1 || has_matrices) && likeness_to_size(name) > 0 ? sides[0] : "1";
}

LaunchGuess guess_launch(const Outline& outline) {
  LaunchGuess launch{dimensions_of(outline)};
  for (const DraftSide& side : outline.sides)
    launch.blocks.push_back(guess_block(outline, side, launch.dimensions));
  choose_sizes(outline, launch);
  choose_values(launch);
  return launch;
}

}  // namespace twinkern::draft
