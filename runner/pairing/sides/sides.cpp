#include "runner/pairing/sides/sides.hpp"

#include <fmt/core.h>

#include "core/util/errors.hpp"
#include "ptx_tools/parse/names.hpp"
#include "record/read/kernel_twins.hpp"
#include "runner/pairing/sides/source_side.hpp"

namespace twinkern::pairing {
namespace {

using record::Id;

/// A framework may launch kernels of hundreds of large modules, so only the twins' are read then.
constexpr std::size_t most_modules_read = 8;

std::size_t count_stored(const record::Trace& trace) {
  return std::ranges::count_if(trace.launches(), &record::LaunchEvent::is_stored);
}

void open_recorded(record::Recording& recording, Side& side, Remarks& remarks) {
  const auto rank = [](const record::Trace& each) {
    return std::pair(count_stored(each), each.launches().size());
  };
  const auto most = std::ranges::max_element(recording.traces, {}, rank);
  if (most == recording.traces.end() || most->launches().empty()) {
    Strings notes{recording.path.string() + " holds no launch of a kernel."};
    for (const record::Trace& trace : recording.traces)
      notes.insert(notes.end(), trace.notes.begin(), trace.notes.end());
    throw InputError(join(notes, " "));
  }
  for (const record::Trace& other : recording.traces) {
    if (&other != &*most && !other.launches().empty())
      add_unique(remarks.left_out,
                 fmt::format("another process or API of {}", recording.path.filename().string()));
  }
  side.recording = &recording;
  side.trace = std::move(*most);
  side.code =
      (side.language() == Language::cuda ? cuda_code_of : opencl_code_of)(recording, side.trace);
}

/// A language's name cannot tell apart two sides of that language.
void name_sides(Sides& sides, const Strings& operands) {
  const bool share_language = operands.size() == 2 && sides[0].language() == sides[1].language();
  for (std::size_t i = 0; i < operands.size(); ++i) {
    Side& side = sides.at(i);
    side.label = name_of(side.language());
    side.title = language_title(side.language());
    if (!share_language) continue;
    side.label = side.is_source ? "port" : "original";
    if (!sides[1].is_source) side.label = i == 0 ? "first" : "second";
    side.title = side.label;
  }
}

KernelTwins find_recorded_twins(const Sides& sides, const Strings& wanted, Remarks& remarks) {
  KernelTwins twins;
  if (sides[1].recording == nullptr) {
    for (const Id kernel : kernels_named(sides[0], wanted.empty() ? "*" : wanted[0]))
      twins.emplace_back(kernel, 0);
    return twins;
  }
  if (wanted.size() == 2)
    return {{kernels_named(sides[0], wanted[0])[0], kernels_named(sides[1], wanted[1])[0]}};
  twins = record::pair_kernels(sides[0].trace, sides[1].trace);
  if (!wanted.empty()) {
    const std::vector<Id> named = kernels_named(sides[0], wanted[0]);
    std::erase_if(twins,
                  [&](const auto& twin) { return std::ranges::count(named, twin.first) == 0; });
  }
  if (twins.empty())
    throw InputError(
        "no kernels of the two programs look like twins; name them with --kernel ONE,OTHER");
  for (const auto& [one, other] : twins) {
    if (record::likeness_of_names(record::plain_kernel_name(sides[0].trace.kernel(one).name),
                                  record::plain_kernel_name(sides[1].trace.kernel(other).name)) < 1)
      remarks.guesses.push_back(fmt::format(
          "{} is the counterpart of {}", sides[1].kernel_title(other), sides[0].kernel_title(one)));
  }
  return twins;
}

void correct_launches(Side& side, const std::set<Id>& twins) {
  std::set<Id> all_codes;
  std::set<Id> twin_codes;
  for (Id id = 1; id <= side.trace.kernels.size(); ++id) {
    all_codes.insert(side.trace.kernel(id).code);
    if (twins.contains(side.trace.first_of_name(id))) twin_codes.insert(side.trace.kernel(id).code);
  }
  for (record::Event& event : side.trace.events) {
    auto* launch = std::get_if<record::LaunchEvent>(&event);
    if (launch == nullptr) continue;
    if (all_codes.size() <= most_modules_read ||
        twin_codes.contains(side.trace.kernel(launch->kernel).code)) {
      side.code->correct(*launch);
    } else {
      launch->obstacle = "it lies in another module than the twins";
    }
  }
}

std::set<std::uint64_t> sizes_in(const Side& side) {
  std::set<std::uint64_t> sizes;
  for (const record::Allocation& each : side.trace.allocations) sizes.insert(each.bytes);
  return sizes;
}

void make_timelines(Sides& sides, const KernelTwins& twins) {
  Both<std::set<Id>> kernels;
  for (const auto& [one, other] : twins) {
    kernels[0].insert(one);
    kernels[1].insert(other);
  }
  for (const std::size_t index : both_sides) {
    Side& side = sides.at(index);
    if (side.recording == nullptr) continue;
    if (side.is_source) {
      side.timeline = make_timeline(*side.recording, side.trace, sides[0].timeline.pieces);
      continue;
    }
    correct_launches(side, kernels.at(index));
    const bool has_twin = sides[1].recording != nullptr && !sides[1].is_source;
    side.timeline = make_timeline(
        *side.recording, side.trace,
        cut_into_pieces(side.trace, kernels.at(index),
                        has_twin ? sizes_in(sides.at(1 - index)) : std::set<std::uint64_t>()));
  }
}

}  // namespace

KernelTwins open_sides(const PairingRequest& request, std::deque<record::Recording>& recordings,
                       Sides& sides, Remarks& remarks) {
  Strings operands = request.operands;
  Strings wanted = ptx::split_outside_brackets(request.kernel);
  if (wanted.size() > operands.size() || contains(wanted, ""))
    throw InputError("--kernel: takes a name, or one for each operand with a comma between");
  if (!record::is_recording(operands[0])) {
    std::ranges::reverse(operands);
    std::ranges::reverse(wanted);
  }
  for (std::size_t i = 0; i < operands.size(); ++i) {
    if (record::is_recording(operands[i])) {
      open_recorded(recordings.emplace_back(record::read_recording(operands[i])), sides.at(i),
                    remarks);
    } else if (const std::optional<Language> language = language_of_source(operands[i])) {
      sides[1].is_source = true;
      sides[1].trace.process.api =
          language == Language::cuda ? record::Api::cuda : record::Api::opencl;
    } else {
      throw InputError(operands[i] + " is no recording, and ends in neither .cu nor .cl");
    }
  }
  if (!sides[1].is_source && request.defines.size() + request.includes.size() > 0)
    throw InputError("--define and --include are for a source; a recording has its own options");
  for (Side& side : sides) side.runs_only_twins = sides[1].is_source || !wanted.empty();
  name_sides(sides, operands);
  const KernelTwins twins = sides[1].is_source
                                ? make_source_side(sides, operands[1], wanted, request, remarks)
                                : find_recorded_twins(sides, wanted, remarks);
  make_timelines(sides, twins);
  return twins;
}

}  // namespace twinkern::pairing
