#include "workloads/stencil/shape.hpp"

#include <fmt/core.h>

#include <thread>
#include <utility>

#include "core/device/ranks.hpp"
#include "core/system/files.hpp"

// This function is declared here because clang's tools cannot use the omp.h of g++.
extern "C" int omp_get_max_threads() noexcept;

namespace twinkern::stencil {

namespace {

std::int64_t number_or(const Setup& setup, const std::string& name, std::int64_t fallback) {
  const auto found = setup.numbers.find(name);
  return found == setup.numbers.end() ? fallback : found->second;
}

[[noreturn]] void refuse(const Dim3& grid, std::int64_t ranks) {
  const auto most = static_cast<std::int64_t>(grid[1] * grid[2]);
  std::int64_t fewer = std::min(ranks, most);
  while (!best_cut(grid, fewer)) --fewer;
  throw InputError(fmt::format(
      "a grid with ny = {} and nz = {} cannot be cut for {} ranks, since each needs a row; it "
      "takes at most {}{}",
      grid[1], grid[2], ranks, most,
      fewer == most ? "" : fmt::format(", and the nearest count below is {}", fewer)));
}

int threads_of(const Ranks* ranks) {
  const int most = omp_get_max_threads();
  if (ranks == nullptr || !environment("OMP_NUM_THREADS").empty()) return most;
  const auto cores = static_cast<int>(std::thread::hardware_concurrency());
  return std::clamp(cores / ranks->rank_place().ranks_on_node, 1, most);
}

}  // namespace

Shape::Shape(const Setup& setup)
    : overlap(parse_enum<Overlap>("overlap", setup.words.at("overlap"))) {
  const Strings sides{"nx", "ny", "nz"};
  for (std::size_t axis = 0; axis < 3; ++axis)
    grid[axis] = number_or(setup, sides[axis], number_or(setup, "size", 0));
  const std::int64_t ranks = setup.numbers.at("ranks");
  const bool is_weak = number_or(setup, "weak", 0) == 1;
  const std::int64_t along_y = number_or(setup, "ranks_y", is_weak ? square_cut(ranks).y : 0);
  if (along_y == 0) {
    const std::optional<Cut> best = best_cut(grid, ranks);
    if (!best) refuse(grid, ranks);
    cut = *best;
    return;
  }
  if (ranks % along_y != 0)
    throw InputError(fmt::format("ranks_y is {}, which does not divide {} ranks", along_y, ranks));
  cut = {along_y, ranks / along_y};
  if (is_weak) grid = {grid[0], grid[1] * cut.y, grid[2] * cut.z};
  if (std::cmp_greater(cut.y, grid[1]) || std::cmp_greater(cut.z, grid[2])) {
    throw InputError(fmt::format(
        "a grid with ny = {} and nz = {} cannot be cut for {} by {} ranks, since each needs a row",
        grid[1], grid[2], cut.y, cut.z));
  }
}

Box Shape::owned_by(int rank) const {
  return {share_of(grid[1], cut.y, rank % cut.y), share_of(grid[2], cut.z, rank / cut.y)};
}

Box Shape::widened(const Box& box, std::int64_t reach) const {
  const auto wider = [&](const Range& range, std::uint64_t side) {
    return Range{std::max<std::int64_t>(range.first - reach, 0),
                 std::min(range.end + reach, static_cast<std::int64_t>(side))};
  };
  return {wider(box.y, grid[1]), wider(box.z, grid[2])};
}

Part::Part(const Setup& setup)
    : Shape(setup),
      others(setup.context.ranks),
      rank(others == nullptr ? 0 : others->rank_place().rank),
      owned(owned_by(rank)),
      held(widened(owned, 1)),
      threads(threads_of(others)) {
  if (ranks() > 1 && others == nullptr)
    throw Unsupported("only `run` and `study` distribute a grid over ranks, under mpirun");
}

}  // namespace twinkern::stencil
