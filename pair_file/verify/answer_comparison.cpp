#include "pair_file/verify/answer_comparison.hpp"

#include <fmt/core.h>

#include "pair_file/run/contents.hpp"

namespace twinkern::pair {
namespace {

/// A short sequence is searched launch by launch, since a difference may vanish and come back.
constexpr std::size_t most_searched_in_order = 16;

/// Each entry counts the launches that one of two cases has made at the same point of the pair
/// file's sequence.
using LaunchCounts = std::array<std::size_t, 2>;
constexpr LaunchCounts at_end{SIZE_MAX, SIZE_MAX};

void note_unshared(const ComparedCase& compared, const ComparedCase& other,
                   Verification& verification) {
  for (const Output& output : compared.answer->outputs) {
    const Arg& arg = *output.slot.arg;
    if (output.changed == 0 || arg.is_scratch || output.slot.is_auxiliary ||
        find_output(other.answer->outputs, arg) != nullptr)
      continue;
    verification.inconclusive = fmt::format(
        "only {} takes {}, and writes it. If its content does not matter, give it scratch = true",
        compared.title, arg.name);
  }
}

Verification compare_at(const ComparedCase& reference, const ComparedCase& other,
                        const LaunchCounts& point, const Stopwatch& watch) {
  const Matching how{
      reference.answer->contender != other.answer->contender || reference.answer->is_earlier,
      point != at_end};
  std::vector<Verification> verifications(1);
  for (const Output& output : other.answer->outputs) {
    const Arg& arg = *output.slot.arg;
    const Output* theirs = find_output(reference.answer->outputs, arg);
    if (theirs == nullptr || arg.is_scratch) continue;
    if (output.changed + theirs->changed == 0 && (!arg.is_output || how.is_midway)) continue;
    // Neither a total nor a sorted list means anything until all values are written.
    if (how.is_midway && (arg.compares_sum || arg.compares_sorted)) continue;
    verifications.push_back(
        match({operand_of(reference, *theirs, point[0]), operand_of(other, output, point[1])}, how,
              watch));
    if (!verifications.back().passed()) break;
  }
  note_unshared(reference, other, verifications[0]);
  note_unshared(other, reference, verifications[0]);
  return combine(verifications).value_or(Verification());
}

/// Gives the points that both cases pass, in order. The last is the end of both. A point that a
/// launch of only one side follows is left out, since the other side may have fused that launch
/// into its own.
std::vector<LaunchCounts> common_points(const Layout& a, const Layout& b) {
  std::map<std::vector<std::uint64_t>, std::size_t> in_b;
  for (std::size_t i = 0; i < b.steps.size(); ++i) in_b[b.steps[i].position] = i + 1;
  std::vector<LaunchCounts> points;
  for (std::size_t done = 1; done < a.steps.size(); ++done) {
    const auto found = in_b.find(a.steps[done - 1].position);
    if (found != in_b.end() && found->second < b.steps.size() &&
        a.steps[done].position == b.steps[found->second].position)
      points.push_back({done, found->second});
  }
  points.push_back({a.steps.size(), b.steps.size()});
  return points;
}

std::string name_launch(const ComparedCase& reference, const ComparedCase& other,
                        const LaunchCounts& point) {
  const std::array<const Layout*, 2> layouts{&reference.bound->layout(), &other.bound->layout()};
  Strings names;
  for (std::size_t side = 0; side < 2; ++side) {
    const std::vector<Step>& steps = layouts.at(side)->steps;
    names.push_back(fmt::format("launch {} of {} ({})", point.at(side), steps.size(),
                                steps[point.at(side) - 1].title()));
  }
  if (names[0] == names[1]) return names[0];
  return fmt::format("{} in {}, which is {} in {}", names[0], reference.title, names[1],
                     other.title);
}

void add_first_launch(Verification& verification, const ComparedCase& reference,
                      const ComparedCase& other, const Stopwatch& watch) {
  const std::vector<LaunchCounts> points =
      common_points(reference.bound->layout(), other.bound->layout());
  if (points.size() == 1 || !verification.mismatch) return;
  std::string buffer = verification.mismatch->buffer;
  const auto differs_at = [&](const LaunchCounts& point) {
    reference.bound->run({.steps = point[0]});
    const Answer a =
        read_answer(reference.answer->id, reference.answer->contender, *reference.bound);
    other.bound->run({.steps = point[1]});
    const Answer b = read_answer(other.answer->id, other.answer->contender, *other.bound);
    const Verification found = compare_at({&a, reference.bound, reference.title},
                                          {&b, other.bound, other.title}, point, watch);
    if (found.mismatch) buffer = found.mismatch->buffer;
    return !found.passed();
  };
  std::size_t low = 0;
  std::size_t high = points.size() - 1;
  while (low < high) {
    const std::size_t middle = points.size() <= most_searched_in_order ? low : (low + high) / 2;
    if (differs_at(points[middle])) {
      high = middle;
    } else {
      low = middle + 1;
    }
  }
  verification.mismatch->launch = name_launch(reference, other, points[low]);
  verification.worst += fmt::format("\nThe buffers first differ after {}, in {}.",
                                    verification.mismatch->launch, buffer);
}

/// Loops that end at different passes explain both a difference in values and one in time.
void add_passes(Verification& verification, const ComparedCase& reference,
                const ComparedCase& other) {
  if (reference.answer->passes == other.answer->passes) return;
  const std::string passes =
      fmt::format("`until` took {} passes in {}, and {} in {}", reference.answer->passes,
                  reference.title, other.answer->passes, other.title);
  verification.scope += "; " + passes;
  if (!verification.passed()) verification.worst += '\n' + passes + '.';
}

}  // namespace

Operand operand_of(const ComparedCase& compared, const Output& output, std::size_t steps) {
  Operand operand{compared.title, {output.values(), output.slot}, &output};
  if (compared.bound == nullptr) return operand;
  operand.side = compared.bound->layout().side;
  operand.launches = std::min(steps, compared.bound->layout().steps.size());
  operand.rerun = [&bound = *compared.bound, &slot = output.slot,
                   steps](Variation variation) -> std::optional<Values> {
    variation.steps = steps;
    if (!bound.run(variation)) return std::nullopt;
    return Values(bound.read_values(slot), slot);
  };
  return operand;
}

Answer read_answer(const std::string& id, const std::string& contender, BoundCase& bound) {
  Answer answer{id,
                contender,
                bound.layout().side->contender.place,
                bound.read_outputs(),
                contender + '/',
                bound.layout().side->is_earlier,
                bound.layout().until_passes};
  for (const Output& output : answer.outputs) {
    if (output.slot.arg->is_scratch) continue;
    const std::vector<std::byte>& data = (output.written ? output.written : output.image)->data;
    answer.hash += content_hash({reinterpret_cast<const char*>(data.data()), data.size()});
  }
  return answer;
}

std::optional<Verification> compare_with_expected(const ComparedCase& compared,
                                                  const Stopwatch& watch) {
  std::vector<Verification> verifications;
  for (const Output& output : compared.answer->outputs) {
    const Slot& slot = output.slot;
    if (slot.arg->expect.kind != Content::Kind::none) {
      const Operand expected{slot.expect_file.path.empty()
                                 ? "what is expected"
                                 : slot.expect_file.path.filename().string(),
                             {std::make_shared<Array>(expected_values(slot)), slot}};
      verifications.push_back(match({expected, operand_of(compared, output, SIZE_MAX)}, {}, watch));
    } else if (const auto nan = slot.arg->is_output ? find_nan(output) : std::nullopt) {
      verifications.push_back(*nan);
    }
    if (!verifications.empty() && !verifications.back().passed()) break;
  }
  return combine(verifications);
}

Verification compare_answers(const ComparedCase& reference, const ComparedCase& other,
                             const Stopwatch& watch) {
  Verification verification = compare_at(reference, other, at_end, watch);
  const bool is_of_values = verification.unit == "absolute";
  if (!verification.passed() && is_of_values && reference.bound != nullptr &&
      other.bound != nullptr)
    add_first_launch(verification, reference, other, watch);
  add_passes(verification, reference, other);
  return verification;
}

}  // namespace twinkern::pair
