#include "pair_file/run/struct_layout.hpp"

#include <fmt/core.h>

namespace twinkern::pair {
namespace {

constexpr std::uint64_t most_field_length = 1 << 20U;

std::size_t length_of(const Field& field, const Variables& variables) {
  if (!field.length)
    return field.type.element.lanes == 1 ? std::max<std::size_t>(field.value.size(), 1) : 1;
  const std::uint64_t length =
      field.length->count(variables, field.kind == Field::Kind::padding ? 0 : 1);
  if (length > most_field_length)
    throw InputError(fmt::format("{}: is {}, and the most is {}", field.length->origin, length,
                                 most_field_length));
  return length;
}

/// A run is named for a field that it fills, where any side has one.
std::string name_of_run(const BySide<StructLayout>& layouts, const MemberRun& run) {
  for (const StructLayout& layout : layouts) {
    if (const MemberRun field = field_around(layout, run.first); field.count == run.count)
      return field.name;
  }
  const MemberRun field = field_around(layouts[0], run.first);
  const std::size_t first = run.first - field.first;
  return run.count == 1 ? fmt::format("{}[{}]", field.name, first)
                        : fmt::format("{}[{}..{}]", field.name, first, first + run.count - 1);
}

}  // namespace

Stride StructLayout::stride(std::size_t first, std::size_t count) const {
  Stride found{bytes};
  for (std::size_t i = first; i < first + count; ++i) found.offsets.push_back(members[i].offset);
  return found;
}

StructLayout lay_out_struct(const Fields& fields, Language language, Precision precision,
                            const Variables& variables) {
  StructLayout layout;
  std::size_t alignment = 1;
  const auto pad_to = [&](std::size_t unit) {
    layout.bytes = (layout.bytes + unit - 1) / unit * unit;
  };
  for (const Field& field : fields) {
    const std::size_t length = length_of(field, variables);
    if (field.kind == Field::Kind::padding) {
      layout.bytes += length;
      continue;
    }
    const ElementType type =
        field.kind == Field::Kind::pointer ? ElementType{Number::u64} : field.type.in(precision);
    alignment = std::max(alignment, type.alignment(language));
    pad_to(type.alignment(language));
    for (std::size_t i = 0; i < length; ++i, layout.bytes += type.bytes(language)) {
      for (std::size_t lane = 0; lane < (field.has_padding_lane ? 3 : type.lanes); ++lane)
        layout.members.push_back(
            {&field, type.number, layout.bytes + lane * bytes_of(type.number)});
    }
  }
  pad_to(alignment);
  return layout;
}

void order_by_names(BySide<StructLayout>& layouts) {
  const auto numbers_by_name = [](const StructLayout& layout) {
    std::map<std::string, std::size_t> counts;
    for (const auto& member : layout.members) ++counts[member.field->name];
    return counts;
  };
  for (std::size_t side = 1; side < layouts.size(); ++side) {
    if (numbers_by_name(layouts[side]) != numbers_by_name(layouts[0])) continue;
    std::map<std::string, std::size_t> places;
    for (const auto& member : layouts[0].members) places.emplace(member.field->name, places.size());
    std::ranges::stable_sort(layouts[side].members, {},
                             [&](const auto& member) { return places.at(member.field->name); });
  }
}

MemberRun field_around(const StructLayout& layout, std::size_t index) {
  const Field* field = layout.members.at(index).field;
  MemberRun run{index, 0, field->name};
  while (run.first > 0 && layout.members[run.first - 1].field == field) --run.first;
  while (run.first + run.count < layout.members.size() &&
         layout.members[run.first + run.count].field == field)
    ++run.count;
  return run;
}

std::vector<MemberRun> common_runs(const Arg& arg, const BySide<StructLayout>& layouts) {
  const std::size_t members = layouts[0].members.size();
  for (const StructLayout& layout : layouts) {
    if (layout.members.size() != members)
      throw InputError(fmt::format(
          "{}: a struct of '{}' has {} numbers on one side and {} on another, and they must "
          "correspond in order. Write a field that only fills a gap as {{ padding = BYTES }}",
          arg.origin, arg.name, members, layout.members.size()));
  }
  std::vector<MemberRun> runs;
  for (std::size_t i = 0; i < members; ++i) {
    const auto begins_field = [&](const StructLayout& layout) {
      return i == 0 || layout.members[i].field != layout.members[i - 1].field;
    };
    if (std::ranges::any_of(layouts, begins_field)) runs.push_back({i});
    ++runs.back().count;
  }
  Strings names;
  for (MemberRun& run : runs) {
    // Outputs are found by their names, and the sides may give one name to different fields.
    for (run.name = name_of_run(layouts, run); contains(names, run.name);) run.name += '\'';
    names.push_back(run.name);
  }
  return runs;
}

}  // namespace twinkern::pair
