#include "runner/explain/explanation_text.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "core/analysis/gap_decomposition.hpp"
#include "ptx_tools/parse/names.hpp"

namespace twinkern {
namespace {

bool is_real(const std::optional<Difference>& part, const GapDecomposition& decomposition) {
  return part && (judge(*part, decomposition) == Verdict::faster ||
                  judge(*part, decomposition) == Verdict::slower);
}

/// The titles are those of two contenders, or of their runtimes.
struct Titles {
  std::string a;
  std::string b;

  [[nodiscard]] const std::string& slower_in(const Difference& part) const {
    return part.mean_s > 0 ? a : b;
  }
};

Titles contender_titles(const CaseResult& a, const CaseResult& b) {
  return {contender_title(a), contender_title(b)};
}

std::string gap_sentence(const GapDecomposition& decomposition, const Titles& names) {
  const std::string where =
      decomposition.timer == Timer::wall ? "By the host's clock" : "On the device";
  const std::string gap = with_interval(decomposition.gap, decomposition);
  if (decomposition.cause == Cause::none)
    return fmt::format("{} there is no gap to speak of: {}'s time differs from {}'s by {}.", where,
                       names.a, names.b, gap);
  if (!is_real(decomposition.gap, decomposition))
    return fmt::format(
        "{} it is unclear whether there is a gap: {}'s time differs from {}'s by {}.", where,
        names.a, names.b, gap);
  return fmt::format("{} {} is {} than {}, by {}: {}.", where, names.a,
                     decomposition.gap.mean_s < 0 ? "faster" : "slower", names.b,
                     format_seconds(std::abs(decomposition.gap.mean_s)), gap);
}

std::string part_sentence(Cause cause, const Difference& part,
                          const GapDecomposition& decomposition, const CaseResult& a,
                          const CaseResult& b) {
  const Titles names = contender_titles(a, b);
  const Titles runtimes{api_title(a.api), api_title(b.api)};
  const std::string size = with_interval(part, decomposition);
  const std::string lead = cause == decomposition.cause ? "The main cause is" : "A part lies in";
  if (cause == Cause::code)
    return fmt::format(
        "{} {}'s generated code{}: in one runtime, going from {}'s {} to {}'s changes the time by "
        "{}.",
        lead, names.slower_in(part), a.pair ? ", or how it is launched" : "", names.b,
        a.pair ? "PTX and launches" : "PTX", names.a, size);
  if (cause == Cause::launch)
    return fmt::format(
        "{} {}'s launch cost on the host: with one PTX, going from {}'s runtime to {}'s changes "
        "the time beyond the device's by {}.",
        lead, runtimes.slower_in(part), runtimes.b, runtimes.a, size);
  if (cause == Cause::assembler)
    return fmt::format(
        "{} {}'s assembler: with one PTX in one runtime, going from the machine code of {}'s "
        "driver to that of {}'s changes the time by {}.",
        lead, runtimes.slower_in(part), runtimes.b, runtimes.a, size);
  if (cause == Cause::runtime)
    return fmt::format(
        "{} {}'s runtime{}: with one {}, going from {}'s runtime to {}'s changes the time by {}.",
        lead, runtimes.slower_in(part),
        decomposition.timer == Timer::wall && !decomposition.launch ? " and launch cost"
                                                                    : ", on the device",
        decomposition.assembler ? "cubin" : "PTX", runtimes.b, runtimes.a, size);
  return fmt::format("{} what remains, {}: the code's cost depends on the runtime{}.", lead, size,
                     decomposition.timer == Timer::wall
                         ? ", as it does where slow launches hide a kernel's time"
                         : "");
}

/// A part that is already in `said` is not described again, unless it is the main cause.
void add_decomposition(Strings& sentences, const GapDecomposition& decomposition,
                       const CaseResult& a, const CaseResult& b, std::vector<Cause>& said) {
  sentences.push_back(gap_sentence(decomposition, contender_titles(a, b)));
  if (!decomposition.code || !decomposition.runtime || !decomposition.remainder) return;
  auto parts = decomposition.parts();
  std::ranges::stable_partition(
      parts, [&](const auto& part) { return part.first == decomposition.cause; });
  for (const auto& [cause, part] : parts) {
    if (!part || !is_real(part, decomposition) ||
        (cause != decomposition.cause && std::ranges::count(said, cause) > 0))
      continue;
    sentences.push_back(part_sentence(cause, *part, decomposition, a, b));
    said.push_back(cause);
  }
  if (decomposition.cause == Cause::unclear && is_real(decomposition.gap, decomposition))
    sentences.emplace_back(
        "No one part is large enough, beside its interval, to be named as the cause.");
  if (decomposition.accounted || !is_real(decomposition.gap, decomposition) ||
      is_real(decomposition.remainder, decomposition) ||
      judge(*decomposition.remainder, decomposition) == Verdict::same)
    return;
  sentences.push_back(fmt::format("Code and runtime leave {} unexplained.",
                                  with_interval(*decomposition.remainder, decomposition)));
}

/// TwinWork is what two contenders executed in one part of the code. `where` is empty for the
/// whole.
struct TwinWork {
  std::string where;
  std::array<Work, 2> sides;
};

/// Returns a part for each kernel and its twin. Where other code ran, such as a function that only
/// one side inlines, its work cannot be attributed to a kernel, so the whole is the only part.
std::vector<TwinWork> twin_work(const std::vector<KernelDifference>& kernels, const Execution& a,
                                const Execution& b) {
  std::array<std::map<std::string, Work>, 2> left{a.functions, b.functions};
  const auto take = [&](std::size_t side, const std::string& symbol) {
    auto entry = left.at(side).extract(symbol);
    return entry ? std::move(entry.mapped()) : Work();
  };
  std::vector<TwinWork> parts;
  parts.reserve(kernels.size());
  for (const KernelDifference& kernel : kernels) {
    parts.push_back({" in " + ptx::source_name(kernel.name),
                     {take(0, kernel.name), take(1, kernel.b_name.value_or(kernel.name))}});
  }
  if (left[0].empty() && left[1].empty()) return parts;
  return {{"", {a.total, b.total}}};
}

/// Names the part and instruction class in which side `more` exceeds the other side the most.
std::string largest_excess(const std::vector<TwinWork>& parts, std::size_t more) {
  std::string place;
  std::uint64_t largest = 0;
  for (const TwinWork& part : parts) {
    const Work& other = part.sides.at(1 - more);
    for (const auto& [name, count] : part.sides.at(more).classes) {
      const std::uint64_t against = other.classes.contains(name) ? other.classes.at(name) : 0;
      if (count <= against + largest) continue;
      largest = count - against;
      place = fmt::format("; its largest excess is {}{}, {} against {}", name, part.where, count,
                          against);
    }
  }
  return place;
}

std::string execution_sentence(const std::vector<KernelDifference>& kernels, const Execution& a,
                               const Execution& b, const Titles& names) {
  const std::uint64_t in_a = a.total.instructions;
  const std::uint64_t in_b = b.total.instructions;
  if (in_a == in_b) return fmt::format("Both execute {} PTX instructions.", in_a);
  return fmt::format("{} executes more PTX instructions, {} against {}{}.",
                     in_a > in_b ? names.a : names.b, std::max(in_a, in_b), std::min(in_a, in_b),
                     largest_excess(twin_work(kernels, a, b), in_a > in_b ? 0 : 1));
}

std::string count_sentence(const CaseResult& a, const CaseResult& b,
                           const CalledInstructions& called) {
  const auto totals = [](const CaseResult& result) {
    std::array<std::uint64_t, 2> sums{};
    for (const KernelRecord& kernel : result.kernels) {
      sums[0] += kernel.instructions.value_or(0);
      sums[1] += kernel.sass ? kernel.sass->instructions : 0;
    }
    return sums;
  };
  const auto in_a = totals(a);
  const auto in_b = totals(b);
  return fmt::format("{}{}'s kernels have {} PTX instructions and {}'s {}{}.",
                     called.a + called.b > 0 ? "With the functions that they call, " : "",
                     contender_title(a), in_a[0] + called.a, contender_title(b), in_b[0] + called.b,
                     in_a[1] > 0 && in_b[1] > 0
                         ? fmt::format(", which become {} and {} in SASS", in_a[1], in_b[1])
                         : "");
}

void add_code(Strings& sentences, const Explanation& explanation, const CaseResult& a,
              const CaseResult& b, const CalledInstructions& called) {
  if (explanation.kernels.empty()) return;
  const std::optional<GapDecomposition>& decomposition = explanation.main_split();
  if (decomposition && decomposition->code && !is_real(decomposition->code, *decomposition)) {
    const bool is_level = judge(*decomposition->code, *decomposition) == Verdict::same;
    sentences.push_back(fmt::format("{}: going from {}'s PTX to {}'s changes the time by {}.",
                                    is_level ? "The differences in the PTX do not matter"
                                             : "It is unclear whether the code matters",
                                    contender_title(b), contender_title(a),
                                    with_interval(*decomposition->code, *decomposition)));
    return;
  }
  sentences.push_back(a.execution && b.execution
                          ? execution_sentence(explanation.kernels, *a.execution, *b.execution,
                                               contender_titles(a, b))
                          : count_sentence(a, b, called));
  Strings differing;
  for (const KernelDifference& kernel : explanation.kernels) {
    if (kernel.sass ? kernel.sass == "different" : !kernel.same_ptx)
      differing.push_back(ptx::source_name(kernel.name));
  }
  const char* level = explanation.kernels[0].sass ? "machine" : "PTX";
  const bool all_have_twins =
      explanation.kernels.size() >= std::max(a.kernels.size(), b.kernels.size());
  sentences.push_back(
      differing.empty()
          ? fmt::format("Every kernel {}has the same {} instructions in both.",
                        all_have_twins ? "" : "that both have ", level)
          : fmt::format("The {} instructions differ in {}.", level, join(differing, ", ")));
}

/// Without a GPU, clang compiles OpenCL source to PTX that is shown but never run.
bool shows_other_ptx(const CaseResult& result) {
  if (result.kernels.empty()) return false;
  const KernelRecord& kernel = result.kernels[0];
  return kernel.ptx && !kernel.executed && language_of_source(kernel.source) == Language::opencl;
}

}  // namespace

Strings put_into_words(const Explanation& explanation, const CaseResult& a, const CaseResult& b,
                       const CalledInstructions& called) {
  Strings sentences;
  std::vector<Cause> said;
  if (explanation.device) add_decomposition(sentences, *explanation.device, a, b, said);
  if (explanation.wall) add_decomposition(sentences, *explanation.wall, a, b, said);
  if (explanation.wall && explanation.shares_runtime())
    sentences.emplace_back(
        "Both run in one runtime, so a gap can lie only in their code and its launches.");
  add_code(sentences, explanation, a, b, called);
  if (shows_other_ptx(a) || shows_other_ptx(b))
    sentences.emplace_back(
        "This OpenCL PTX is clang's. NVIDIA's driver makes other PTX, and needs the GPU for it.");
  if (explanation.missing) {
    sentences.push_back(fmt::format("The gap is not {}: {}.",
                                    explanation.wall ? "split" : "measured", *explanation.missing));
  }
  return sentences;
}

}  // namespace twinkern
