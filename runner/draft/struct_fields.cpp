#include "runner/draft/struct_fields.hpp"

#include <fmt/core.h>

#include <algorithm>

namespace twinkern::draft {
namespace {

/// Gives the gap that must be written before each leaf and after the last, beyond the padding that
/// a pair file adds by itself. Gives nothing where a pair file would pad more than the compiler.
std::optional<std::vector<std::size_t>> gaps_in(const TypeLayout& layout, Language language) {
  std::vector<std::size_t> gaps;
  std::size_t end = 0;
  std::size_t widest = 1;
  const auto reach = [&](std::size_t offset, std::size_t alignment) {
    gaps.push_back(offset - end < alignment ? 0 : offset - end);
    return offset % alignment == 0 && offset >= end;
  };
  for (const Leaf& leaf : layout.leaves) {
    const std::size_t alignment = leaf.type.alignment(language);
    if (!reach(leaf.offset, alignment)) return std::nullopt;
    widest = std::max(widest, alignment);
    end = leaf.offset + leaf.length * leaf.type.bytes(language);
  }
  return reach(layout.bytes, widest) ? std::optional(gaps) : std::nullopt;
}

void split_vectors(TypeLayout& layout, Language language) {
  for (Leaf& leaf : layout.leaves) {
    leaf.length *= leaf.type.stored_lanes(language);
    leaf.type.lanes = 1;
  }
}

}  // namespace

std::string type_of_leaf(const DraftParameter& parameter, std::size_t leaf) {
  const std::string name = parameter.layout.leaves.at(leaf).type.name();
  return parameter.follows_precision(leaf) ? "real" + name.substr(3) : name;
}

std::vector<DraftField> fields_of(const DraftParameter& parameter, Language language) {
  DraftParameter laid_out = parameter;
  // A complex number may be aligned only as its parts are, unlike a vector.
  if (!gaps_in(laid_out.layout, language) || !gaps_in(laid_out.in_f32, language)) {
    split_vectors(laid_out.layout, language);
    split_vectors(laid_out.in_f32, language);
  }
  const auto wide = gaps_in(laid_out.layout, language);
  const auto narrow = gaps_in(laid_out.in_f32, language);
  if (!wide || !narrow) {
    throw InputError(fmt::format("`{}` has a packed struct, which a pair file cannot lay out",
                                 parameter.declaration));
  }
  std::vector<DraftField> fields;
  for (std::size_t i = 0; i < wide->size(); ++i) {
    const std::size_t gap = (*wide)[i];
    if (gap != (*narrow)[i]) {
      fields.push_back({.padding = fmt::format("real_bytes == 8 ? {} : {}", gap, (*narrow)[i])});
    } else if (gap > 0) {
      fields.push_back({.padding = std::to_string(gap)});
    }
    if (i < laid_out.layout.leaves.size())
      fields.push_back({laid_out.layout.leaves[i], type_of_leaf(laid_out, i)});
  }
  return fields;
}

}  // namespace twinkern::draft
