#include "runner/pairing/coverage.hpp"

#include <fmt/core.h>

#include "record/read/kernel_twins.hpp"

namespace twinkern::pairing {
namespace {

struct Coverage {
  std::size_t launches = 0;
  std::size_t replayed = 0;
  bool was_chosen = false;  ///< `record` was asked to store it.
  bool may_change_data = false;
  bool is_read_after = false;
};
using Coverages = std::map<record::Id, Coverage>;

/// Fresh memory is often 0 already, so a kernel that only clears it seems to change nothing.
bool may_change_data(const Call& call) {
  const auto is_kept = [](const Touch& touch) {
    return touch.before && touch.before == touch.after;
  };
  return !std::ranges::all_of(call.touches, is_kept) ||
         (!call.touches.empty() && std::ranges::all_of(call.touches, &Touch::is_unset));
}

Coverages coverages_of(const Side& side, std::size_t index, std::span<const Step> replayed) {
  Coverages all;
  for (const Call& call : side.timeline.calls) {
    if (call.launch == nullptr) continue;
    Coverage& coverage = all[call.kernel];
    ++coverage.launches;
    coverage.was_chosen = coverage.was_chosen || call.is_stored || !call.launch->obstacle.empty();
    for (const Touch& touch : call.touches)
      coverage.is_read_after = coverage.is_read_after || touch.read_bytes > 0;
  }
  for (const Step& step : replayed) {
    const Call* call = step.calls.at(index);
    if (call == nullptr || call->launch == nullptr) continue;
    Coverage& coverage = all[call->kernel];
    ++coverage.replayed;
    coverage.may_change_data = coverage.may_change_data || may_change_data(*call);
  }
  return all;
}

/// One program may do on the host what the other does in a last kernel. Where both have such a
/// kernel, the two are more likely twins that were not recognised.
void note_unpaired_results(const Sides& sides, const KernelTwins& twins,
                           const Both<Coverages>& coverages, Remarks& remarks) {
  Both<Strings> titles;
  for (const std::size_t side : both_sides) {
    for (const auto& [kernel, coverage] : coverages.at(side)) {
      if (coverage.replayed == 0 && coverage.was_chosen && coverage.is_read_after &&
          twins_of(twins, side, kernel) == none)
        titles.at(side).push_back(sides.at(side).kernel_title(kernel));
    }
  }
  if (sides[0].runs_only_twins || titles[0].empty() || titles[1].empty()) return;
  remarks.untested.push_back(
      fmt::format("{} against {}, whose results the hosts read (if they are twins, name them "
                  "with --kernel ONE,OTHER)",
                  some_of(titles[0], 3), some_of(titles[1], 3)));
}

void note_left_out(const Side& side, const Coverages& coverages, Remarks& remarks) {
  Strings kernels;
  Coverage sum;
  for (const auto& [kernel, coverage] : coverages) {
    if (coverage.replayed == 0) {
      add_unique(kernels, record::plain_kernel_name(side.trace.kernel(kernel).name));
    } else {
      sum.launches += coverage.launches;
      sum.replayed += coverage.replayed;
    }
  }
  if (!kernels.empty()) remarks.left_out.push_back(side.title + "'s " + some_of(kernels, 4));
  if (sum.replayed < sum.launches)
    remarks.left_out.push_back(fmt::format("{} of {}'s {} launches", sum.launches - sum.replayed,
                                           side.title, sum.launches));
  for (const std::string& note : side.trace.notes) add_unique(remarks.guesses, note);
}

/// A host that reads results between its launches may loop until they have settled, which takes
/// another number of launches on other inputs.
bool may_loop_on_results(std::span<const Step> replayed) {
  const auto is_read_midway = [](const Touch& touch) {
    return touch.read_bytes > 0 && touch.next != none;
  };
  return std::ranges::any_of(replayed, [&](const Step& step) {
    return step.calls[0] != nullptr && std::ranges::any_of(step.calls[0]->touches, is_read_midway);
  });
}

}  // namespace

void note_coverage(const Sides& sides, const KernelTwins& kernels, const BufferTwins& buffers,
                   std::span<const Step> replayed, Remarks& remarks) {
  Both<Coverages> coverages;
  for (const std::size_t side : both_sides) {
    coverages.at(side) = coverages_of(sides.at(side), side, replayed);
    if (!sides.at(side).is_source) note_left_out(sides.at(side), coverages.at(side), remarks);
  }
  if (sides[1].recording == nullptr) return;
  note_unpaired_results(sides, kernels, coverages, remarks);
  for (const auto& [one, other] : kernels) {
    const Coverage& first = coverages[0][one];
    const Coverage& second = coverages[1][other];
    const std::string title = sides[0].kernel_title(one);
    if (first.replayed == 0 && first.was_chosen)
      remarks.untested.push_back(
          title + ", which the replay does not reach (--kernel gives it a pair file of its own)");
    if (first.replayed > 0 && !first.may_change_data)
      remarks.untested.push_back(title +
                                 ", which changes nothing on these inputs (record it on others)");
    if (first.launches == second.launches || buffers.have_same_results) continue;
    const std::string fact =
        fmt::format("{} was launched {} times, and {} {} times", title, first.launches,
                    sides[1].kernel_title(other), second.launches);
    if (!buffers.have_same_inputs && may_loop_on_results(replayed)) {
      remarks.guesses.push_back("each launch does the work of its counterpart, though " + fact);
    } else {
      remarks.questions.push_back("Were both programs asked for the same work? " + fact + '.');
    }
  }
}

}  // namespace twinkern::pairing
