#include "pair_file/run/layout.hpp"

#include <fmt/core.h>

#include "pair_file/read/derived_parameters.hpp"
#include "pair_file/run/sequence.hpp"

namespace twinkern::pair {
namespace {

enum class Needs : std::uint8_t { parameters, derived_parameters, launch };

Needs needs_of(const Expression& rule, const PairFile& file) {
  if (rule.text.find("block") != std::string::npos || rule.text.find("grid_") != std::string::npos)
    return Needs::launch;
  const Strings words = rule.words();
  const Strings derived = names_in(file.derived);
  return std::ranges::find_first_of(words, derived) == words.end() ? Needs::parameters
                                                                   : Needs::derived_parameters;
}

void require_apart(const Layout& layout, const Step& copy) {
  const std::uint64_t bytes = std::min(layout.bytes_of(copy.from), layout.bytes_of(copy.to));
  const auto [low, high] = std::minmax(copy.from.offset, copy.to.offset);
  if (copy.from.buffer == copy.to.buffer && high - low < bytes)
    throw InputError(fmt::format("{}: a copy within '{}' overlaps itself", copy.to.buffer->origin,
                                 copy.to.buffer->name));
}

void require_sound_regions(const Layout& layout) {
  const auto require_inside = [&](const std::map<std::size_t, Region>& regions) {
    for (const auto& [place, region] : regions) {
      if (region.buffer != nullptr) std::ignore = layout.bytes_of(region);
    }
  };
  for (const auto& [symbol, value] : layout.constants) require_inside(value.pointers);
  for (const Step& step : layout.steps) {
    require_inside(step.regions);
    require_inside({{0, step.to}});
    for (const auto& [place, value] : step.values) require_inside(value.pointers);
    if (step.kind == SequenceLine::Kind::copy) require_apart(layout, step);
  }
}

/// Not every OpenCL driver makes an image of a sub-buffer, so such a buffer begins with its data.
void drop_guards_before_images(Layout& layout) {
  for (const Step& step : layout.steps) {
    for (const auto& [place, region] : step.regions) {
      const auto* texture = std::get_if<Texture>(&step.launch.arguments[place]);
      if (texture == nullptr || !texture->layout->is_linear) continue;
      for (Slot& slot : layout.slots) {
        const bool may_take_its_place =
            layout.swapped.contains(slot.arg) && layout.swapped.contains(region.buffer);
        if (slot.arg == region.buffer || may_take_its_place) slot.front_bytes = 0;
      }
    }
  }
}

}  // namespace

std::string Step::title() const {
  if (kind == SequenceLine::Kind::launch) return launch.kernel;
  const Arg* named = to.view != nullptr ? to.view : to.buffer;
  for (const auto& [name, memory] : swapped) {
    if (memory != named) continue;
    named = name;
    break;
  }
  return (kind == SequenceLine::Kind::copy ? "the copy to " : "the fill of ") + named->name;
}

std::size_t Layout::index_of(const Arg& buffer) const {
  const auto found = std::ranges::find(slots, &buffer, &Slot::arg);
  if (found == slots.end()) throw std::logic_error("the case has no buffer " + buffer.name);
  return found - slots.begin();
}

std::uint64_t Layout::bytes_of(const Region& region) const {
  const Arg& buffer = *region.buffer;
  if (buffer.kind == Arg::Kind::value) return constants.at(buffer.symbol).bytes.size();
  const std::uint64_t all = slots[index_of(buffer)].bytes();
  // CUDA may take a pointer to the end, whereas OpenCL has no empty sub-buffer.
  const std::uint64_t least = region.bytes.value_or(side->language() == Language::cuda ? 0 : 1);
  if (region.offset + least <= all) return region.bytes.value_or(all - region.offset);
  const Arg& view = region.view != nullptr ? *region.view : buffer;
  throw InputError(fmt::format(
      "{}: '{}' begins at byte {}{} of '{}', which has {} bytes", view.origin, view.name,
      region.offset, region.bytes ? fmt::format(" and ends at {}", region.offset + least) : "",
      buffer.name, all));
}

Layout lay_out(const PairFile& file, const Setup& setup) {
  const Side& side = file.side_for(setup.context);
  if (!file.follows_precision && setup.precision != file.info.precision)
    throw RuledOut(
        "the pair file's types are fixed; write `real` for those that follow --precision");
  const auto require = [&](const Variables& variables, Needs needs) {
    for (const Expression& rule : file.requirements) {
      if (needs_of(rule, file) == needs && rule.value(variables, Number::i64) == 0)
        throw RuledOut("the pair file requires " + rule.text);
    }
  };
  // Each rule is tested as early as it can be, since the sizes of a case that breaks one may not
  // work out.
  require(variables_of(setup), Needs::parameters);
  Layout layout{&file, &side, with_derived(file, setup)};
  require(variables_of(layout.setup), Needs::derived_parameters);
  unroll(layout);
  require_sound_regions(layout);
  if (side.language() == Language::opencl) drop_guards_before_images(layout);
  const auto first = std::ranges::find(layout.steps, SequenceLine::Kind::launch, &Step::kind);
  if (!first->launch.free_block) require(layout.variables, Needs::launch);
  return layout;
}

std::string substitute(const std::string& text, const Variables& variables, const Setup& setup) {
  std::string changed;
  for (std::size_t at = 0; at < text.size();) {
    std::size_t end = at;
    while (end < text.size() &&
           (std::isalnum(static_cast<unsigned char>(text[end])) != 0 || text[end] == '_'))
      ++end;
    std::string word = text.substr(at, std::max<std::size_t>(end - at, 1));
    at += word.size();
    if (word == "real") {
      word = c_type_of(setup.precision);
    } else if (setup.words.contains(word)) {
      word = setup.words.at(word);
    } else if (variables.contains(word)) {
      word = format_number(Number::i64, variables.at(word));
    }
    changed += word;
  }
  return changed;
}

}  // namespace twinkern::pair
