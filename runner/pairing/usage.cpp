#include "runner/pairing/usage.hpp"

#include <fmt/core.h>

namespace twinkern::pairing {
namespace {

using record::ArgumentKind;

/// So many launches of the twins show how their buffers are used.
constexpr std::size_t most_telling_steps = 64;

draft::TypeLayout layout_of_number(const ElementType& type, Language language) {
  return {type.bytes(language), {{.type = type}}};
}

/// Takes the name and the type from the first argument that has them.
void describe_usage(Usage& usage, const Side& side, const record::Launch& launch, std::size_t index,
                    const record::Pointer& pointer) {
  const record::Argument& argument = launch.arguments[index];
  const Parameter& parameter = side.parameter(launch, index);
  std::string name = argument.kind == ArgumentKind::variable ? argument.name : parameter.name;
  draft::TypeLayout layout;
  if (argument.kind == ArgumentKind::texture || argument.kind == ArgumentKind::surface) {
    layout = layout_of_number({number_of(argument.texel)}, side.language());
  } else if (parameter.kind == Parameter::Kind::buffer) {
    layout = parameter.layout;
  } else if (const auto leaf =
                 std::ranges::find(parameter.layout.leaves, pointer.at, &draft::Leaf::offset);
             leaf != parameter.layout.leaves.end() && leaf->is_pointer) {
    name = leaf->name;
    if (leaf->pointee) layout = layout_of_number(*leaf->pointee, side.language());
  }
  if (argument.kind == ArgumentKind::variable) usage.symbol = name;
  if (usage.name.empty()) usage.name = name;
  // A pointer to char is how C takes any memory, so another parameter may know better.
  if (usage.layout.bytes <= 1 && !layout.leaves.empty()) usage.layout = layout;
  if (!usage.description.empty()) return;
  usage.description =
      fmt::format("{} of {}", name.empty() ? fmt::format("argument {}", index + 1) : name,
                  side.kernel_title(launch.kernel));
  if (name.empty() && argument.bytes.size() > sizeof(void*))
    usage.description = fmt::format("byte {} in {}", pointer.at, usage.description);
}

std::uint64_t blocks_of(const record::Launch& launch) {
  std::uint64_t blocks = 1;
  for (std::size_t axis = 0; axis < 3; ++axis)
    blocks *= launch.block.at(axis) == 0 ? 0 : launch.threads.at(axis) / launch.block.at(axis);
  return blocks;
}

class UsageFinder {
 public:
  UsageFinder(const Side& side, From from) : side_(side), from_(from) {}

  void add_touch(const Touch& touch, std::size_t place, bool has_twin) {
    Usage& usage = usages_[touch.piece];
    std::optional<Data>& latest = latest_[touch.piece];
    if (touch.before || touch.is_upload) latest = touch.before;
    if (!usage.start || (from_ == From::first_twins && has_twin && touch.before && twins_ == 0)) {
      usage.start = touch.before;
      usage.is_unset = touch.is_unset;
      usage.is_written = false;
      usage.is_made_on_device = touch.previous != none && !touch.has_transfer;
    }
    usage.is_written = usage.is_written || (latest && touch.after && latest != touch.after);
    if (touch.after) usage.last = touch.after;
    if (!has_twin) return;
    // A helper kernel's names, as those of one that clears memory, say less than the twins'.
    if (usage.places.empty()) usage.name = usage.description = "";
    if (twins_ < most_telling_steps || usage.places.empty()) usage.places[twins_] = place;
    if (touch.after) usage.ends[twins_] = *touch.after;
  }

  void add(const Call& call, bool has_twin) {
    for (std::size_t place = 0; place < call.touches.size(); ++place)
      add_touch(call.touches[place], place, has_twin);
    twins_ += has_twin ? 1 : 0;
    if (call.launch == nullptr) return;
    for (const Touch& touch : call.touches)
      usages_[touch.piece].block_counts.insert(blocks_of(*call.launch));
    for (std::size_t index = 0; index < call.launch->arguments.size(); ++index) {
      for (const record::Pointer& pointer : call.launch->arguments[index].pointers)
        describe_usage(usages_[side_.timeline.piece_at(pointer.place)], side_, *call.launch, index,
                       pointer);
    }
  }

  std::vector<Usage> finish() {
    std::vector<Usage> all;
    for (auto& [piece, usage] : usages_) {
      usage.piece = piece;
      usage.bytes = side_.timeline.pieces[piece].bytes;
      const record::Id allocation = side_.timeline.pieces[piece].allocation;
      usage.has_spare_room =
          !usage.symbol.empty() || usage.bytes < side_.trace.allocation(allocation).bytes;
      if (usage.description.empty()) usage.description = "a buffer that " + side_.title + " copies";
      all.push_back(std::move(usage));
    }
    return all;
  }

 private:
  const Side& side_;
  From from_;
  std::map<std::size_t, Usage> usages_;
  std::map<std::size_t, std::optional<Data>> latest_;
  std::size_t twins_ = 0;
};

std::optional<Data> telling_content(const Usage& usage) {
  if (usage.last) return usage.last;
  return usage.is_unset ? std::nullopt : usage.start;
}

/// Integers must be equal, so they are the safe guess.
Element element_by_content(const Usage& usage) {
  const std::optional<Data> content = telling_content(usage);
  for (const Number number : {Number::f32, Number::f64}) {
    if (content && usage.bytes % bytes_of(number) == 0 && looks_like(*content, number))
      return {number};
  }
  return {usage.bytes % 4 == 0 ? Number::u32 : Number::u8};
}

/// A piece of unknown type has its twin's, or that in twice or half the width, or without padding.
Element element_like(const Element& known, std::uint64_t known_bytes, const Usage& usage) {
  if (known.lanes == 3 && usage.bytes * 4 == known_bytes * 3) return {known.number, 3, 3};
  const std::optional<Data> content = telling_content(usage);
  for (const auto& [narrow, wide] : {std::pair(Number::f32, Number::f64),
                                     {Number::i32, Number::i64},
                                     {Number::u32, Number::u64}}) {
    Element element = known;
    element.number = known.number == narrow ? wide : narrow;
    if ((known.number == narrow || known.number == wide) &&
        usage.bytes * known.bytes() == known_bytes * element.bytes() && content &&
        looks_like(*content, element.number))
      return element;
  }
  return known;
}

/// Where one side's vector has 3 lanes and the other's elements are as many, those are vectors too.
void match_lanes(Both<Element>& elements, const Both<const Usage*>& usages) {
  for (const std::size_t side : both_sides) {
    const Element& triple = elements.at(side);
    Element& other = elements.at(1 - side);
    if (triple.lanes != 3 || other.lanes == 3) continue;
    const std::uint64_t count = usages.at(side)->bytes / triple.bytes();
    const bool is_padded = usages.at(1 - side)->bytes == 4 * count * other.bytes();
    other = {other.number, 3, is_padded ? 4U : 3U};
  }
}

}  // namespace

std::vector<Usage> find_usages(const Sides& sides, std::size_t side, const Steps& steps,
                               From from) {
  UsageFinder finder(sides.at(side), from);
  for (const Step& step : steps) {
    if (step.calls.at(side) != nullptr) finder.add(*step.calls.at(side), step.has_twins());
  }
  return finder.finish();
}

std::optional<Element> element_of(const draft::TypeLayout& layout, Language language) {
  if (layout.leaves.empty()) return std::nullopt;
  const ElementType& first = layout.leaves[0].type;
  if (layout.leaves.size() == 1 && first.lanes == 3)
    return Element{first.number, 3, first.stored_lanes(language)};
  std::size_t filled = 0;
  for (const draft::Leaf& leaf : layout.leaves) {
    if (leaf.type.number != first.number) return std::nullopt;
    filled += leaf.length * leaf.type.lanes * bytes_of(first.number);
  }
  return filled == layout.bytes ? std::optional(Element{first.number}) : std::nullopt;
}

Number number_of(const record::Texel& texel) {
  return parse_enum<Number>(
      "type", fmt::format("{}{}", "iuf"[static_cast<int>(texel.channel)], 8 * texel.channel_bytes));
}

std::optional<Elements> elements_of(const Sides& sides, const Both<const Usage*>& given) {
  const std::size_t first = given[0] == nullptr ? 1 : 0;
  const Both<std::size_t> from{first, given[1] == nullptr ? 0U : 1U};
  const Both<const Usage*> usages{given.at(from[0]), given.at(from[1])};
  Both<std::optional<Element>> known;
  for (const std::size_t side : both_sides) {
    const draft::TypeLayout& layout = usages.at(side)->layout;
    known.at(side) = element_of(layout, sides.at(from.at(side)).language());
    if (known.at(side) || layout.leaves.empty()) continue;
    const Element word{(usages[0]->bytes | usages[1]->bytes) % 4 == 0 ? Number::u32 : Number::u8};
    const bool fits = usages[0]->bytes == usages[1]->bytes && usages[0]->bytes % layout.bytes == 0;
    return Elements{{word, word}, fits ? &layout : nullptr};
  }
  Elements elements{.is_guess = !known[0] && !known[1]};
  if (elements.is_guess) known[0] = element_by_content(*usages[0]);
  for (const std::size_t side : both_sides) {
    const Element other = known.at(1 - side).value_or(Element());
    elements.of.at(side) =
        known.at(side).value_or(element_like(other, usages.at(1 - side)->bytes, *usages.at(side)));
  }
  Both<Element>& of = elements.of;
  if (of[0].number != of[1].number && usages[0]->bytes == usages[1]->bytes) {
    const bool is_first_narrower = bytes_of(of[0].number) < bytes_of(of[1].number);
    Element& narrower = of.at(is_first_narrower ? 0 : 1);
    const Element& wider = of.at(is_first_narrower ? 1 : 0);
    const bool is_only_sign =
        !is_real(of[0].number) && !is_real(of[1].number) && narrower.bytes() == wider.bytes();
    if (narrower.bytes() == 1 || is_only_sign) narrower = wider;
  }
  if (is_real(of[0].number) != is_real(of[1].number)) return std::nullopt;
  match_lanes(of, usages);
  return elements;
}

}  // namespace twinkern::pairing
