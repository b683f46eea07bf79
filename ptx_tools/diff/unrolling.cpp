#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "ptx_tools/diff/findings.hpp"
#include "ptx_tools/ir/flow.hpp"
#include "ptx_tools/ir/opcodes.hpp"
#include "ptx_tools/parse/lexer.hpp"

namespace twinkern::ptx {
namespace {

/// Work counts loads, floating-point operations and stores. Unrolling multiplies these three, while
/// it saves other instructions.
using Work = std::array<std::int64_t, 3>;
constexpr std::size_t arithmetic = 1;

/// The number of loops is limited, since every loop is compared with every other.
constexpr std::size_t most_loops = 500;

/// Returns whether the line did any work.
bool add_work(Work& work, const Line& line) {
  const Category category = line.group.category;
  if (!line.is_instruction() || line.group.space == Space::param) return false;
  if (line.group.is_float() || category == Category::tensor) {
    work[arithmetic] += root_of(line.opcode()) == "fma" ? 2 : 1;
  } else if (category == Category::load) {
    ++work[0];
  } else if (category == Category::store || category == Category::atomic) {
    ++work[2];
  } else {
    return false;
  }
  return true;
}

struct Loop {
  Work work{};
  /// The steps are the magnitudes of the constants that the loop's counters move by.
  std::set<std::uint64_t> steps{};
  std::vector<std::uint32_t> lines{};
};

void add_step(Loop& loop, const Routine& routine, const Line& line) {
  if (root_of(line.opcode()) != "add" || line.refs.size() != 2) return;
  // A value with one writer is not carried round the loop, and so is no counter.
  if (routine.writers[line.refs[1].value].size() < 2) return;
  std::string_view step = line.field(first_operand_field + 2);
  if (step.starts_with('-')) step.remove_prefix(1);
  constexpr std::size_t most_steps = 16;
  if (const auto size = integer_value(step); size && loop.steps.size() < most_steps)
    loop.steps.insert(*size);
}

struct LoopSummary {
  std::vector<Loop> loops;
  Work outside{};  ///< `outside` is the work outside the innermost loops.
  std::vector<std::uint32_t> outside_lines;
};

LoopSummary summarise_loops(const Routine& routine) {
  const ControlFlow flow = control_flow(routine);
  LoopSummary found;
  std::vector<bool> in_loop(routine.lines.size());
  for (const auto& blocks : innermost_loops(flow)) {
    Loop loop;
    for (const std::uint32_t block : blocks) {
      for (const std::uint32_t index : flow.blocks[block].lines.indices()) {
        in_loop[index] = true;
        add_work(loop.work, routine.lines[index]);
        add_step(loop, routine, routine.lines[index]);
        if (routine.lines[index].is_instruction()) loop.lines.push_back(index);
      }
    }
    if (loop.work != Work{} && found.loops.size() < most_loops)
      found.loops.push_back(std::move(loop));
  }
  for (std::uint32_t index = 0; index < routine.lines.size(); ++index) {
    if (!in_loop[index] && add_work(found.outside, routine.lines[index]))
      found.outside_lines.push_back(index);
  }
  return found;
}

/// Returns how many copies of `rolled` the loop `unrolled` holds, or 0. More arithmetic alone
/// proves nothing, and unrolling may save loads, so in those cases a counter must also move that
/// many times as far.
std::int64_t factor_of(const Loop& unrolled, const Loop& rolled) {
  const std::size_t main = rolled.work[arithmetic] > 0 ? arithmetic : (rolled.work[0] > 0 ? 0 : 2);
  const std::int64_t factor = unrolled.work[main] / rolled.work[main];
  if (factor < 2 || unrolled.work[main] != factor * rolled.work[main]) return 0;
  const bool strides = std::ranges::any_of(
      rolled.steps, [&](std::uint64_t step) { return unrolled.steps.contains(step * factor); });
  const bool all_multiplied =
      unrolled.work ==
      Work{factor * rolled.work[0], factor * rolled.work[1], factor * rolled.work[2]};
  const bool same_stride = !rolled.steps.empty() && rolled.steps == unrolled.steps;
  return strides || (all_multiplied && !same_stride && rolled.work[0] + rolled.work[2] > 0) ? factor
                                                                                            : 0;
}

/// Returns how many copies of the loop's work `extra` holds, or 0. A compiler may fold away some
/// arithmetic of the first copy, so the loads decide where there are any.
std::int64_t copies_in(const Work& extra, const Loop& loop) {
  const std::size_t main = loop.work[0] > 0 ? 0 : (loop.work[2] > 0 ? 2 : arithmetic);
  const std::int64_t copies = extra[main] / loop.work[main];
  const bool fits = copies >= 2 && extra[main] == copies * loop.work[main] &&
                    extra[arithmetic] >= (copies - 1) * loop.work[arithmetic];
  return fits ? copies : 0;
}

bool has_like(const LoopSummary& summary, const Loop& loop) {
  return std::ranges::count(summary.loops, loop.work, &Loop::work) > 0;
}

/// Returns the largest loop of `theirs` that `loop` is a multiple of, or null. A smaller loop only
/// takes the iterations that are left over.
const Loop* rolled_form(const Loop& loop, const LoopSummary& theirs) {
  const Loop* rolled = nullptr;
  for (const Loop& other : theirs.loops) {
    if (factor_of(loop, other) > 0 && (rolled == nullptr || other.work > rolled->work))
      rolled = &other;
  }
  return rolled;
}

/// Looks for the loops that one side unrolls further than the other.
struct UnrollingSearch {
  const LoopSummary& mine;
  const LoopSummary& theirs;
  const std::string& my_name;
  const std::string& their_name;
  int side;
  std::vector<Finding>& findings;

  void add(const std::string& text, const std::vector<std::uint32_t>& lines, const Loop& rolled) {
    Finding& finding = findings.emplace_back(Finding{"unrolling", text, {}});
    finding.lines[side] = lines;
    finding.lines[1 - side] = rolled.lines;
  }

  void in_part(const Loop& loop) {
    const Loop* rolled = has_like(theirs, loop) ? nullptr : rolled_form(loop, theirs);
    if (rolled == nullptr) return;
    const auto furthest = std::ranges::max_element(
        theirs.loops, {}, [&](const Loop& other) { return factor_of(other, *rolled); });
    const std::int64_t times = factor_of(loop, *rolled);
    if (const std::int64_t fewer = factor_of(*furthest, *rolled); fewer == 0) {
      add(fmt::format("{} unrolls a loop {} times as far as {}", my_name, times, their_name),
          loop.lines, *rolled);
    } else if (fewer < times) {
      add(fmt::format("{} unrolls a loop {} times, and {} {} times", my_name, times, their_name,
                      fewer),
          loop.lines, *furthest);
    }
  }

  void fully() {
    if (theirs.loops.size() <= mine.loops.size()) return;
    Work extra{};
    for (std::size_t i = 0; i < extra.size(); ++i) extra[i] = mine.outside[i] - theirs.outside[i];
    const auto gone = std::ranges::find_if(theirs.loops, [&](const Loop& loop) {
      return !has_like(mine, loop) && copies_in(extra, loop) > 0;
    });
    if (gone == theirs.loops.end()) return;
    add(fmt::format("{} unrolls a loop of {}'s fully: it has that work {} times, with no loop",
                    my_name, their_name, copies_in(extra, *gone)),
        mine.outside_lines, *gone);
  }
};

}  // namespace

std::vector<Finding> find_unrolling(const Both<const Routine*>& routines,
                                    const Both<std::string>& names) {
  const Both<LoopSummary> summaries{summarise_loops(*routines[0]), summarise_loops(*routines[1])};
  std::vector<Finding> findings;
  for (const int side : {0, 1}) {
    UnrollingSearch search{summaries[side], summaries[1 - side], names[side], names[1 - side], side,
                           findings};
    for (const Loop& loop : summaries[side].loops) search.in_part(loop);
    search.fully();
  }
  return findings;
}

}  // namespace twinkern::ptx
