#include "runner/pairing/buffer_twins.hpp"

#include <fmt/core.h>

#include <ranges>

#include "runner/pairing/host_mistakes.hpp"

namespace twinkern::pairing {
namespace {

// Equal contents settle a pair. Without them, the place among the arguments, the order of
// allocation and the name each count, and a rival that comes within `least_margin` is a question.
constexpr double same_input_score = 10;
constexpr double same_output_score = 8;
constexpr double use_score = 4;
constexpr double size_score = 3;
constexpr double place_score = 1.5;
constexpr double order_score = 1;
constexpr double name_score = 2;
constexpr double least_pair_score = 5;
constexpr double least_margin = 2.75;

struct Candidate {
  SharedBuffer buffer;
  bool has_same_input = false;
  std::optional<bool> has_same_output{};  ///< The outputs are those of one launch of twins.
  std::optional<bool> has_same_result{};  ///< The results are those of each side's last launch.
  double score = 0;
};

/// Gives the contents that the twins' latest launch left, of those that both recordings hold.
std::optional<Both<Data>> latest_common_ends(const Usage& a, const Usage& b) {
  for (const auto& [step, end] : std::views::reverse(a.ends)) {
    if (b.ends.contains(step)) return Both<Data>{end, b.ends.at(step)};
  }
  return std::nullopt;
}

void compare_contents(Candidate& candidate) {
  const SharedBuffer& buffer = candidate.buffer;
  const Usage& a = *buffer.usages[0];
  const Usage& b = *buffer.usages[1];
  double& score = candidate.score;
  if (a.start && b.start && !a.is_unset && !b.is_unset && buffer.are_near(*a.start, *b.start)) {
    candidate.has_same_input = true;
    score += a.start->only_byte() || b.start->only_byte() ? 1 : same_input_score;
  }
  if (const auto ends = latest_common_ends(a, b); ends && a.is_written && b.is_written) {
    candidate.has_same_output = buffer.are_near((*ends)[0], (*ends)[1]);
    if (*candidate.has_same_output && !(*ends)[0].only_byte()) score += same_output_score;
  }
  if (a.last && b.last && a.is_written && b.is_written) {
    candidate.has_same_result = buffer.are_near(*a.last, *b.last);
    // A port may do in one launch what the other does in several.
    if (*candidate.has_same_result && candidate.has_same_output != true && !a.last->only_byte())
      score += same_output_score;
  }
}

class BufferPairer {
 public:
  BufferPairer(const Sides& sides, const Both<std::vector<Usage>>& usages, Remarks& remarks)
      : sides_(sides), usages_(usages), remarks_(remarks) {}

  BufferTwins run() {
    for (const Usage& a : usages_[0]) {
      for (const Usage& b : usages_[1]) weigh({&a, &b});
    }
    for (Candidate& candidate : candidates_) candidate.score += score_of_order(candidate);
    choose();
    BufferTwins twins{.have_same_results = all_agree(&Candidate::has_same_result)};
    twins.have_same_outputs = twins.have_same_results || all_agree(&Candidate::has_same_output);
    for (const Candidate* candidate : chosen_) add(*candidate, twins);
    if (!sides_[1].is_source && !twins.have_same_outputs) ask_about_inputs(sides_, twins, remarks_);
    for (const std::size_t side : both_sides) add_single(side, twins);
    std::ranges::stable_sort(twins.buffers, {}, [](const SharedBuffer& each) {
      return std::pair(each.usages[0] == nullptr, each.either().piece);
    });
    return twins;
  }

 private:
  void weigh(const Both<const Usage*>& usages) {
    const Usage& a = *usages[0];
    const Usage& b = *usages[1];
    // A source's launches were made from the recording's, so its pieces are the same ones.
    if (sides_[1].is_source && a.piece != b.piece) return;
    // A pair file's `symbol` holds for every CUDA contender.
    if (sides_[0].language() == sides_[1].language() && a.symbol != b.symbol) return;
    const auto shared = std::ranges::count_if(
        a.places, [&](const auto& place) { return b.places.contains(place.first); });
    const bool are_both_aside = a.places.empty() && b.places.empty();
    if (shared == 0 && !are_both_aside && a.bytes != b.bytes) return;
    const std::optional<Elements> elements = elements_of(sides_, usages);
    if (!elements) return;
    Candidate candidate{{usages, *elements}};
    const SharedBuffer& buffer = candidate.buffer;
    double& score = candidate.score;
    compare_contents(candidate);
    const auto either = static_cast<double>(a.places.size() + b.places.size() - shared);
    score += are_both_aside ? 0 : use_score * static_cast<double>(shared) / either;
    score += buffer.count(0) == buffer.count(1) ? size_score : 0;
    score += a.is_written == b.is_written ? 1.5 : -1.5;
    score += a.is_unset == b.is_unset ? 0.5 : -0.5;
    score += !a.name.empty() && lower(a.name) == lower(b.name) ? name_score : 0;
    if (sides_[1].is_source) score += same_input_score;
    if (score >= least_pair_score) candidates_.push_back(std::move(candidate));
  }

  /// Order counts only among a piece's rivals, since either side may have further arguments.
  [[nodiscard]] double score_of_order(const Candidate& candidate) const {
    const Both<const Usage*>& usages = candidate.buffer.usages;
    const auto common = std::ranges::find_if(usages[0]->places, [&](const auto& place) {
      return usages[1]->places.contains(place.first);
    });
    if (common == usages[0]->places.end()) return 0;
    const std::size_t step = common->first;
    Both<std::size_t> earlier_arguments{};
    Both<std::size_t> earlier_allocations{};
    for (const std::size_t side : both_sides) {
      const Usage& own = *usages.at(side);
      for (const Usage& other : usages_.at(side)) {
        if (other.bytes != own.bytes || other.is_written != own.is_written ||
            !other.places.contains(step))
          continue;
        earlier_arguments.at(side) += other.places.at(step) < own.places.at(step) ? 1 : 0;
        earlier_allocations.at(side) += other.piece < own.piece ? 1 : 0;
      }
    }
    return (earlier_arguments[0] == earlier_arguments[1] ? place_score : 0) +
           (earlier_allocations[0] == earlier_allocations[1] ? order_score : 0);
  }

  [[nodiscard]] const Candidate* chosen_with(std::size_t side, const Usage* usage) const {
    const auto found = std::ranges::find(
        chosen_, usage, [&](const Candidate* each) { return each->buffer.usages.at(side); });
    return found == chosen_.end() ? nullptr : *found;
  }

  void choose() {
    std::ranges::stable_sort(candidates_, std::greater(), &Candidate::score);
    for (const Candidate& candidate : candidates_) {
      if (chosen_with(0, candidate.buffer.usages[0]) == nullptr &&
          chosen_with(1, candidate.buffer.usages[1]) == nullptr)
        chosen_.push_back(&candidate);
    }
  }

  /// Tells whether some of the chosen pairs agree in this way, and none disagrees.
  [[nodiscard]] bool all_agree(std::optional<bool> Candidate::* way) const {
    const auto any_is = [&](bool answer) {
      return std::ranges::any_of(chosen_,
                                 [&](const Candidate* each) { return each->*way == answer; });
    };
    return any_is(true) && !any_is(false);
  }

  /// Pieces that no kernel changes may be exchanged where they hold the same, or nothing.
  static bool are_alike(const Usage& a, const Usage& b) {
    return !a.is_written && !b.is_written && ((a.is_unset && b.is_unset) || a.start == b.start);
  }

  /// Gives a piece that would do nearly as well as the candidate's second, or its first.
  [[nodiscard]] const Usage* rival_of(const Candidate& candidate) const {
    const Both<const Usage*>& own = candidate.buffer.usages;
    for (const Candidate& rival : candidates_) {
      const std::size_t side = rival.buffer.usages[0] == own[0] ? 1 : 0;
      const Usage* other = rival.buffer.usages.at(side);
      if (&rival == &candidate || rival.buffer.usages.at(1 - side) != own.at(1 - side) ||
          are_alike(*other, *own.at(side)))
        continue;
      // Taking the rival would break up its own pair, whose other half might take ours.
      double loss = candidate.score - rival.score;
      if (const Candidate* broken = chosen_with(side, other)) {
        Both<const Usage*> crossed = broken->buffer.usages;
        crossed.at(side) = own.at(side);
        const auto found = std::ranges::find(
            candidates_, crossed, [](const Candidate& each) { return each.buffer.usages; });
        loss += broken->score - (found == candidates_.end() ? 0 : found->score);
      } else {
        loss *= 2;
      }
      if (loss < least_margin) return other;
    }
    return nullptr;
  }

  static bool has_other_input(const Candidate& candidate) {
    return !candidate.has_same_input &&
           std::ranges::all_of(candidate.buffer.usages,
                               [](const Usage* usage) { return usage->start && !usage->is_unset; });
  }

  void ask_about_lengths(SharedBuffer& buffer, bool is_proven) {
    const Usage& a = *buffer.usages[0];
    const Usage& b = *buffer.usages[1];
    const auto [fewer, more] = std::minmax({buffer.count(0), buffer.count(1)});
    if (fewer == more || (buffer.count(0) == more ? a : b).has_spare_room ||
        (is_proven && more - fewer < 1024))
      return;
    if (a.is_written && a.last && b.last &&
        have_near_totals(*a.last, buffer.elements.of[0], *b.last, buffer.elements.of[1])) {
      buffer.holds_partial_sums = SharedBuffer::Sums::surely;
      return remarks_.guesses.push_back(b.description +
                                        " holds partial sums, so only its total is compared");
    }
    if (a.is_written && a.block_counts.contains(buffer.count(0)) &&
        b.block_counts.contains(buffer.count(1)) && buffer.elements.structs == nullptr) {
      buffer.holds_partial_sums = SharedBuffer::Sums::maybe;
      return;
    }
    remarks_.questions.push_back(fmt::format(
        "Did both programs solve a problem of one size? {} has {} elements, and {} has {}.",
        a.description, buffer.count(0), b.description, buffer.count(1)));
  }

  void add(const Candidate& candidate, BufferTwins& twins) {
    SharedBuffer buffer = candidate.buffer;
    if (sides_[1].is_source) return twins.buffers.push_back(buffer);
    const Usage& a = *buffer.usages[0];
    const Usage& b = *buffer.usages[1];
    const bool is_input = !a.is_written && !b.is_written;
    const bool differs = has_other_input(candidate);
    // Programs that got the same outputs had the same inputs, so this one has another layout.
    if (differs && twins.have_same_outputs && is_input) return;
    twins.have_same_inputs = twins.have_same_inputs && (!differs || twins.have_same_outputs);
    const bool is_proven = (candidate.has_same_input && a.start && !a.start->only_byte()) ||
                           candidate.has_same_output == true || candidate.has_same_result == true;
    buffer.starts_differ = differs;
    buffer.evidence = is_proven ? "paired by content" : "paired by size and use";
    if (!is_input || !a.is_unset || !b.is_unset) {
      const std::string twin =
          fmt::format("{} is the counterpart of {}", b.description, a.description);
      const Usage* rival = is_proven && twins.have_same_outputs ? nullptr : rival_of(candidate);
      if (rival != nullptr) {
        remarks_.questions.push_back(
            fmt::format("Is it right that {}? The order of the arguments, of the allocations and "
                        "the names do not rule out {}.",
                        twin, rival->description));
      } else if (!is_proven) {
        remarks_.guesses.push_back(
            twin + (differs ? ", though the programs filled them differently" : ""));
      }
      ask_about_lengths(buffer, is_proven);
    }
    twins.buffers.push_back(std::move(buffer));
  }

  void add_single(std::size_t side, BufferTwins& twins) const {
    const std::set<std::size_t> paired = twins.paired_pieces().at(side);
    for (const Usage& usage : usages_.at(side)) {
      if (paired.contains(usage.piece)) continue;
      SharedBuffer& buffer = twins.buffers.emplace_back();
      buffer.usages.at(side) = &usage;
      buffer.elements = elements_of(sides_, buffer.usages).value_or(Elements());
    }
  }

  const Sides& sides_;
  const Both<std::vector<Usage>>& usages_;
  Remarks& remarks_;
  std::vector<Candidate> candidates_;
  std::vector<const Candidate*> chosen_;
};

}  // namespace

Both<std::set<std::size_t>> BufferTwins::paired_pieces() const {
  Both<std::set<std::size_t>> pieces;
  for (const SharedBuffer& buffer : buffers) {
    for (const std::size_t side : both_sides) {
      if (buffer.has_twins()) pieces.at(side).insert(buffer.usages.at(side)->piece);
    }
  }
  return pieces;
}

BufferTwins pair_buffers(const Sides& sides, const Both<std::vector<Usage>>& usages,
                         Remarks& remarks) {
  return BufferPairer(sides, usages, remarks).run();
}

}  // namespace twinkern::pairing
