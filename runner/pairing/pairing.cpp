#include "runner/pairing/pairing.hpp"

#include <fmt/core.h>

#include "core/util/errors.hpp"
#include "runner/pairing/coverage.hpp"
#include "runner/pairing/host_mistakes.hpp"
#include "runner/pairing/sides/sides.hpp"
#include "runner/pairing/write/buffer_lines.hpp"

namespace twinkern {
namespace pairing {
namespace {

/// A sequence whose file would be longer, or which a pair file could not run, is cut short.
constexpr std::size_t most_lines = 150;
constexpr std::size_t most_actions = 10000;

/// A Draft is all that follows from a choice of steps.
struct Draft {
  Remarks remarks;
  Sequence sequence{};
  LaunchLines lines{};
};

class Pairing {
 public:
  explicit Pairing(const PairingRequest& request)
      : kernels_(open_sides(request, recordings_, sides_, remarks_)) {
    for (const std::string& operand : request.operands) files_.push_back(Path(operand).filename());
    pair_pieces(false);
    // With equal inputs, each program can be replayed whole, however many launches it takes.
    if (buffers_.have_same_inputs && are_wholly_stored(sides_, kernels_)) pair_pieces(true);
    steps_ = choose_steps(sides_, kernels_, steps_, buffers_.paired_pieces(), remarks_);
    keep_buffers_of_steps();
  }

  std::string write(const DataFolder& to, Observer& observer) {
    Draft draft = longest_draft();
    Remarks& remarks = draft.remarks;
    Strings arguments = write_buffers(sides_, buffers_, draft.sequence, draft.lines, to, remarks);
    arguments.insert(arguments.end(), draft.lines.arguments.begin(), draft.lines.arguments.end());
    const std::span replayed = std::span(steps_).first(draft.sequence.steps);
    note_coverage(sides_, kernels_, buffers_, replayed, remarks);
    ask_about_reads(sides_, buffers_, replayed, remarks);
    Strings lines{"# `twinkern init` wrote this file from " + toml_list(files_) + '.'};
    if (sides_[1].recording != nullptr)
      lines.push_back(fmt::format("# Both sides get the inputs that were recorded in {}.",
                                  toml_string(sides_[0].recording->path.filename())));
    for (const Side& side : sides_) {
      if (side.recording != nullptr && !side.is_source)
        lines.push_back(fmt::format("# {} was recorded on {}.", side.title,
                                    toml_string(side.trace.kernels.at(0).device)));
    }
    add_list(lines, "questions",
             "Answer these and delete them. Until then nothing counts as verified.",
             remarks.questions);
    add_list(lines, "untested",
             "Nothing counts as verified until you test these, or move them to left_out.",
             remarks.untested);
    add_list(lines, "guesses", "If the sides differ, look at these first.", remarks.guesses);
    add_list(lines, "left_out", "The verdict and the times do not cover these.", remarks.left_out);
    lines.emplace_back("\nargs = [");
    for (const std::string& argument : arguments) lines.push_back("  " + argument);
    lines.emplace_back("]");
    for (const Side& side : sides_) add_code(side, to, lines);
    lines.insert(lines.end(), draft.lines.launches.begin(), draft.lines.launches.end());
    if (!remarks.guesses.empty()) observer.note("guessed: " + some_of(remarks.guesses, 3));
    for (const std::string& each : remarks.left_out) observer.note("left out: " + each);
    for (const std::string& each : remarks.untested) observer.note("untested: " + each);
    for (const std::string& each : remarks.questions) observer.note("question: " + each);
    has_questions = !remarks.questions.empty();
    return join(lines, "\n") + '\n';
  }

  bool has_questions = false;

 private:
  void pair_pieces(bool whole) {
    steps_ = align_calls(sides_, kernels_, whole);
    for (const std::size_t side : both_sides)
      usages_.at(side) = find_usages(sides_, side, steps_, From::first_twins);
    Remarks unused;
    buffers_ = pair_buffers(sides_, usages_, unused);
  }

  /// Pairs the pieces again, so that calls that are not replayed raise no question.
  void keep_buffers_of_steps() {
    for (const std::size_t side : both_sides)
      usages_.at(side) = find_usages(sides_, side, steps_, From::first_step);
    buffers_ = pair_buffers(sides_, usages_, remarks_);
  }

  [[nodiscard]] Draft draft_of(std::size_t steps) const {
    Draft draft{remarks_};
    draft.sequence = make_sequence(sides_, buffers_, std::span(steps_).first(steps), draft.remarks);
    draft.lines = make_launch_lines(sides_, buffers_, draft.sequence, draft.remarks);
    return draft;
  }

  /// A sequence can end before a launch of twins, where the recording tells what it has left.
  [[nodiscard]] std::size_t end_at_or_before(std::size_t end) const {
    const auto has_result = [](const Step& step) {
      const auto is_result = [](const Touch& touch) {
        return touch.after && touch.after != touch.before;
      };
      return step.calls[0] != nullptr && std::ranges::any_of(step.calls[0]->touches, is_result);
    };
    for (std::size_t at = end; at > 0; --at) {
      const bool is_between =
          at == steps_.size() || steps_[at].has_twins() || sides_[1].recording == nullptr ||
          (steps_[at].calls[0] != nullptr && steps_[at].calls[0]->launch == nullptr);
      if (is_between && has_result(steps_[at - 1])) return at;
    }
    return 0;
  }

  [[nodiscard]] Draft longest_draft() const {
    Draft draft = draft_of(steps_.size());
    if (draft.sequence.steps == 0)
      throw InputError(
          sides_[1].recording->path.string() +
          " has no data for the buffers that only its kernel takes; record again with --kernel");
    if (const std::size_t end = end_at_or_before(draft.sequence.steps);
        draft.sequence.steps < steps_.size() && end > 0)
      draft = draft_of(end);
    while (draft.sequence.actions.size() > most_actions || draft.lines.launches.size() +
                                                                   draft.lines.arguments.size() +
                                                                   draft.sequence.versions.size() >
                                                               most_lines) {
      const std::size_t end = end_at_or_before(draft.sequence.steps * 3 / 4);
      if (end == 0) break;
      draft = draft_of(end);
    }
    return draft;
  }

  static void add_list(Strings& lines, const std::string& key, const std::string& comment,
                       const Strings& items) {
    if (items.empty()) return;
    lines.push_back(fmt::format("\n# {}\n{} = [", comment, key));
    for (const std::string& item : items) lines.push_back("  " + toml_string(item) + ',');
    lines.emplace_back("]");
  }

  void add_code(const Side& side, const DataFolder& to, Strings& lines) const {
    if (side.recording == nullptr) return;
    lines.push_back("\n[[contender]]\nlabel = " + toml_string(side.title));
    for (const std::string& line :
         side.code->write({to.folder / side.label, Path(to.name) / side.label}))
      lines.push_back(line);
  }

  std::deque<record::Recording> recordings_;
  Sides sides_;
  Remarks remarks_;
  KernelTwins kernels_;
  Strings files_;
  Steps steps_;
  Both<std::vector<Usage>> usages_;
  BufferTwins buffers_;
};

}  // namespace
}  // namespace pairing

void pair_recordings(const PairingRequest& request, Observer& observer) {
  const Path& output = request.output;
  const Path folder = Path(output).replace_extension(".data");
  std::error_code ignored;
  if (exists(folder, ignored))
    throw InputError(folder.string() + " is already there; name another pair file, or delete it");
  try {
    pairing::Pairing pairing(request);
    write_file(output, pairing.write({folder, folder.filename()}, observer));
    observer.note(
        fmt::format("{}twinkern run {}",
                    pairing.has_questions ? "answer the questions at its top, then: " : "next: ",
                    shell_word(output)));
  } catch (...) {
    remove_all(folder, ignored);
    throw;
  }
}

}  // namespace twinkern
