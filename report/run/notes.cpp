#include <fmt/format.h>

#include <algorithm>
#include <set>

#include "report/run/cells.hpp"
#include "report/run/parts.hpp"
#include "report/run/twin_sets.hpp"

namespace twinkern {
namespace {

bool has_reference(const ResultIndex& index) {
  return std::ranges::any_of(index.contender_cases(),
                             [&](const CaseResult* each) { return index.uses_reference(*each); });
}

void note_twin(Strings& notes, const Twin& twin) {
  if (twin.is_fastest) {
    add_unique(
        notes,
        "fastest: its intervals show it to be faster than every other timed case of the same "
        "problem and block. Where they do not, none is marked.");
  }
  if (twin.role() == "stand-in") {
    add_unique(notes,
               "stand-in: the reference has no time there, so the others are set against the first "
               "contender that has one.");
  }
}

void note_comparisons(Strings& notes, const ResultIndex& index) {
  bool has_unclear = false;
  for (const Comparison& comparison : index.results().comparisons) {
    const CaseResult& a = index.find(comparison.a);
    const CaseResult& b = index.find(comparison.b);
    if (comparison.reason) {
      add_unique(notes, fmt::format("not-comparable: {}.", *comparison.reason));
      continue;
    }
    if (a.contender != b.contender && !is_baseline(b.api)) {
      add_unique(
          notes,
          index.uses_reference(a)
              ? "time over reference: the row's time over the reference's, from paired samples. "
                "Below 1, the row is faster."
              : fmt::format("{0} / {1}: {0}'s time over {1}'s, from paired samples.",
                            contender_title(a), contender_title(b)));
    }
    add_unique(
        notes,
        "faster, slower: the whole interval is more than 0.5% from 1. same: it is within 1% of 1. "
        "unclear: neither.");
    if (comparison.verdict == Verdict::unclear) has_unclear = true;
  }
  if (has_unclear) notes.emplace_back("A larger --budget narrows an interval that is unclear.");
}

void note_placements(Strings& notes, const ResultIndex& index) {
  std::set<std::size_t> counts;
  Strings own_memory_reasons;
  Strings programs;
  for (const CaseResult* result : index.cases()) {
    if (!result->time) continue;
    const Timing& time = *result->time;
    if (result->device && result->device->kind == DeviceKind::gpu)
      counts.insert(time.placements_s.size());
    if (time.own_memory_reason) add_unique(own_memory_reasons, *time.own_memory_reason);
    for (const std::string& program : time.other_programs) add_unique(programs, program);
  }
  if (!counts.empty() && *counts.rbegin() > 1) {
    notes.push_back(fmt::format(
        "Times are averaged over {}{} contexts, each with new buffers, and intervals include the "
        "spread between them.",
        counts.size() > 1 ? fmt::format("{} to ", *counts.begin()) : "", *counts.rbegin()));
  }
  for (const std::string& reason : own_memory_reasons)
    notes.push_back(fmt::format("The contenders did not work on the same memory: {}.", reason));
  if (!programs.empty()) {
    notes.push_back(fmt::format(
        "Another program used the card meanwhile: {}. Samples that it may have interrupted were "
        "taken again.",
        join(programs, ", ")));
  }
}

void note_timers(Strings& notes, const ResultIndex& index) {
  std::set<Timer> timers;
  std::set<Flag> flags;
  bool has_ceiling = false;
  bool has_fused = false;
  for (const CaseResult* result : index.cases()) {
    if (result->time) timers.insert(result->time->timer);
    flags.insert(result->flags.begin(), result->flags.end());
    has_ceiling = has_ceiling || !ceiling_cell(result).text.empty();
    has_fused = has_fused || (result->metrics && result->metrics->fused);
  }
  const std::map<Timer, std::string> meanings{
      {Timer::stamps, fmt::format("the device's own clock around a queued batch, the same {}.",
                                  has_reference(index) ? "for every contender" : "in both APIs")},
      {Timer::events,
       "each API's own events around each kernel, copy or fill. The host's pace shows in small "
       "cases."},
      {Timer::wall, "the host's clock, launch cost included."}};
  for (const auto& [timer, meaning] : meanings) {
    if (timers.contains(timer))
      notes.push_back(fmt::format("Times by {} (--timer {}) are medians by {}",
                                  timer_title(name_of(timer)), name_of(timer), meaning));
  }
  note_placements(notes, index);
  for (const Flag flag : flags)
    notes.push_back(fmt::format("{} after a time: {}", flag_mark(flag), flag_meaning(flag)));
  if (has_ceiling)
    notes.emplace_back(
        "% of peak: the share of the measured copy bandwidth or FMA rate, whichever is larger.");
  if (has_fused) {
    notes.emplace_back(
        "With fuse above 1, that many steps are one pass over memory. Times and rates are still "
        "for one step, so they can pass 100% of the peak; PTX is that of a whole pass.");
  }
}

std::string describe_origin(const std::string& titles, const KernelRecord& kernel, bool is_list) {
  if (!kernel.instructions) {
    return fmt::format("{} {} no PTX count: {}.", titles, is_list ? "have" : "has",
                       kernel.no_ptx_reason.value_or(""));
  }
  return fmt::format("{} is from {}, for {}. {}",
                     is_list ? "The PTX of " + titles : titles + "'s PTX",
                     kernel.producer.value_or(""), kernel.target.value_or(""),
                     kernel.executed ? "It is the code that ran."
                                     : "It did not run, so its counts are in brackets.");
}

/// Versions of a kernel mostly have one producer, and then share a sentence.
void note_origins(Strings& notes, const ResultIndex& index) {
  using Origin = std::pair<const CaseResult*, const KernelRecord*>;
  std::vector<Origin> origins;
  for (const CaseResult* result : index.cases()) {
    for (const KernelRecord& kernel : result->kernels) origins.emplace_back(result, &kernel);
  }
  const auto key = [](const Origin& origin) {
    const auto& [result, kernel] = origin;
    return describe_origin(result->contender_place > 0 ? "" : code_title(*result), *kernel, false);
  };
  for (const std::vector<Origin>& alike : group_by(origins, key)) {
    Strings titles;
    for (const auto& [result, kernel] : alike) add_unique(titles, code_title(*result));
    notes.push_back(describe_origin(join(titles, ", "), *alike[0].second, titles.size() > 1));
  }
}

void note_ptx(Strings& notes, const ResultIndex& index) {
  if (std::ranges::any_of(index.cases(), [](const CaseResult* each) {
        return each->kernels.size() > 1 && !instructions_cell(each).text.empty();
      }))
    notes.emplace_back("PTX instructions: the sum over a case's kernels, each counted once.");
  note_origins(notes, index);
}

void note_machine_code(Strings& notes, const CaseResult& result) {
  const std::string api = api_title(result.api);
  for (const KernelRecord& kernel : result.kernels) {
    // Every GPU case has its machine code stored, but the tables show it only where it is compared.
    if (!kernel.ptx_hash) continue;
    if (kernel.no_sass_reason) add_unique(notes, "There is no SASS: " + *kernel.no_sass_reason);
    if (kernel.sass && kernel.sass->from_driver) {
      add_unique(notes, "SASS: the machine code that ran, as the driver made it.");
    } else if (const auto& sass = kernel.sass) {
      add_unique(
          notes,
          fmt::format(
              "SASS: by the toolkit's {}, for {}. {}", sass->assembler, sass->architecture,
              sass->executed
                  ? "Where --arch or an option asks for a cubin, it is the code that was timed."
                  : "A driver makes its own, which may differ."));
    }
    if (!kernel.resources) continue;
    add_unique(notes,
               fmt::format("Registers and occupancy in {}: {}.", api,
                           kernel.resources->from_loaded_kernel ? "read from the loaded kernel"
                                                                : "from the toolkit's ptxas"));
    if (kernel.resources->spill_bytes.value_or(0) > 0)
      add_unique(notes, "* after registers: the toolkit's ptxas spills.");
  }
}

void note_settings(Strings& notes, const ResultIndex& index) {
  for (const CaseResult* result : index.cases()) {
    note_machine_code(notes, *result);
    // A profile without samples has counts of its own, or says why not.
    if (result->no_execution_reason && (!result->profile || result->profile->has_samples()))
      add_unique(notes,
                 "Executed instructions are not counted: " + *result->no_execution_reason + '.');
    if (result->build) {
      for (const std::string& change : result->build->crossing)
        add_unique(notes, fmt::format(
                              "To run under {}, {}'s PTX was changed: {}.", api_title(result->api),
                              index.uses_reference(*result) ? code_title(*result) : "the other API",
                              change));
    }
    if (is_emulated(*result) && !compile_labels_of(*result).empty() && !result->kernels.empty() &&
        result->kernels[0].executed) {
      add_unique(notes,
                 "The emulator runs the PTX, so an sm_ architecture and ptxas's options change "
                 "only the SASS shown.");
    }
    const Comparison* first = index.against_setting(*result);
    if (first != nullptr) {
      add_unique(notes,
                 "the first: the first setting with a time, of the same size; for edited PTX, its "
                 "original.");
    }
    if (first != nullptr && first->ptx == CodeSimilarity::other_target &&
        first->sass == CodeSimilarity::identical)
      add_unique(notes,
                 "Identical SASS may still run differently: a .target before sm_70 keeps the old "
                 "warp scheduling.");
  }
}

}  // namespace

void add_notes(Document& document, const ResultIndex& index) {
  Strings notes;
  note_comparisons(notes, index);
  for (const Twin& twin : all_twins(index)) note_twin(notes, twin);
  note_timers(notes, index);
  note_ptx(notes, index);
  note_settings(notes, index);
  add_list(document, "How to read this", notes);
}

}  // namespace twinkern
