#include "runner/pairing/host_mistakes.hpp"

#include <fmt/core.h>

namespace twinkern::pairing {
namespace {

/// Equal inputs that look random show that the programs have one seed.
bool shows_one_seed(const SharedBuffer& buffer) {
  const auto [a, b] = buffer.usages;
  return !buffer.starts_differ && a->start && b->start && !a->is_unset && !b->is_unset &&
         is_real(buffer.elements.of[0].number) && is_varied(*a->start, buffer.elements.of[0]);
}

/// Gives "" where another seed explains the buffer's start.
std::string question_on_start(const SharedBuffer& buffer, bool has_one_seed) {
  const auto [a, b] = buffer.usages;
  if (!a->is_unset && b->is_unset)
    return fmt::format("Does {} need no content at the start? Its program gives it none.",
                       b->description);
  if (!buffer.starts_differ || !a->start || !b->start) return {};
  if (has_one_seed ||
      !look_drawn_alike(*a->start, buffer.elements.of[0], *b->start, buffer.elements.of[1]))
    return fmt::format(
        "Is it meant that {} starts with other data than its counterpart? Another seed does not "
        "explain "
        "that.",
        b->description);
  if (a->is_made_on_device == b->is_made_on_device) return {};
  return fmt::format(
      "Is {} laid out as its counterpart is? Only one of them was made on the device.",
      b->description);
}

/// With different seeds, no content shows that a host has mixed up two inputs.
std::string question_on_two_starts(const SharedBuffer& one, const SharedBuffer& other) {
  const auto [a, b] = one.usages;
  const auto [c, d] = other.usages;
  if (!one.starts_differ || !other.starts_differ || a->bytes != c->bytes) return {};
  if ((a->start == c->start) != (b->start == d->start))
    return fmt::format("Is it meant that {} and {} start alike in only one program?",
                       b->description, d->description);
  if ((a->piece < c->piece) == (b->piece < d->piece) || a->start == c->start) return {};
  return fmt::format(
      "Is it right that {} and {} are not passed the wrong way round? Their twins were allocated "
      "in the other order.",
      b->description, d->description);
}

/// The map gives the last touch of each piece that no later call takes.
std::map<std::size_t, const Touch*> last_touches(std::span<const Step> replayed, std::size_t side) {
  std::map<std::size_t, const Touch*> last;
  for (const Step& step : replayed) {
    if (step.calls.at(side) == nullptr) continue;
    for (const Touch& touch : step.calls.at(side)->touches) {
      if (touch.next == none) last[touch.piece] = &touch;
    }
  }
  return last;
}

/// Nothing shows what a host reads of memory that it shares with the device.
bool is_shared(const Side& side, const Usage& usage) {
  return side.trace.allocation(side.timeline.pieces[usage.piece].allocation).kind ==
         record::MemoryKind::shared;
}

}  // namespace

void ask_about_inputs(const Sides& sides, const BufferTwins& twins, Remarks& remarks) {
  const auto ask = [&](const std::string& question) {
    if (!question.empty())
      remarks.questions.push_back(
          fmt::format("{} Here both sides get {}'s data.", question, sides[0].title));
  };
  const std::span buffers = twins.buffers;
  const bool has_one_seed = std::ranges::any_of(buffers, shows_one_seed);
  for (std::size_t i = 0; i < buffers.size(); ++i) {
    ask(question_on_start(buffers[i], has_one_seed));
    for (const SharedBuffer& earlier : buffers.first(i))
      ask(question_on_two_starts(earlier, buffers[i]));
  }
  if (!twins.have_same_inputs)
    remarks.guesses.insert(
        remarks.guesses.begin(),
        "the programs' inputs differ only by their seeds, and not in their layout");
}

void ask_about_reads(const Sides& sides, const BufferTwins& twins, std::span<const Step> replayed,
                     Remarks& remarks) {
  if (sides[1].is_source) return;
  const Both<std::map<std::size_t, const Touch*>> last{last_touches(replayed, 0),
                                                       last_touches(replayed, 1)};
  for (const SharedBuffer& buffer : twins.buffers) {
    const auto [a, b] = buffer.usages;
    if (!buffer.has_twins() || !a->is_written || is_shared(sides[0], *a) ||
        !last[0].contains(a->piece) || !last[1].contains(b->piece))
      continue;
    // The host may read a copy of the buffer.
    const Touch& own = *last[1].at(b->piece);
    std::uint64_t bytes = own.read_bytes;
    for (const auto& [piece, touch] : last[1]) {
      if (touch->read_bytes > bytes && own.after && touch->after == own.after)
        bytes = touch->read_bytes;
    }
    const std::uint64_t wanted = last[0].at(a->piece)->read_bytes / buffer.elements.of[0].bytes();
    const std::uint64_t read = bytes / buffer.elements.of[1].bytes();
    if (read < std::min(wanted, buffer.count(1)))
      remarks.questions.push_back(fmt::format(
          "Is it meant that {}'s host reads {} elements of {} at the end, where {}'s reads {}?",
          sides[1].title, read, b->description, sides[0].title, wanted));
  }
}

}  // namespace twinkern::pairing
