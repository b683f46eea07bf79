#include "runner/draft/name_hints.hpp"

#include <algorithm>
#include <regex>

namespace twinkern::draft {
namespace {

/// Gives "grid" and "cols" for "grid_cols" and for "gridCols".
Strings parts_of_name(const std::string& name) {
  static const std::regex hump("([a-z0-9])([A-Z])");
  Strings parts = split(lower(std::regex_replace(name, hump, "$1_$2")), '_');
  std::erase(parts, "");
  return parts;
}

bool has_part(const std::string& name, const Strings& wanted) {
  return std::ranges::any_of(parts_of_name(name),
                             [&](const std::string& part) { return contains(wanted, part); });
}

}  // namespace

int likeness_to_size(const std::string& name) {
  static const std::regex other_count(
      "border|halo|pad|iter|step|pass|radius|block|blk|tile|group|seed|kernel|filter|window|bin");
  if (std::regex_search(lower(name), other_count) || names_offset(name)) return -1;
  const Strings usual{"n",     "size",   "count", "len", "length", "total",  "num",  "dim",
                      "width", "height", "depth", "nx",  "ny",     "nz",     "cols", "rows",
                      "w",     "h",      "m",     "nr",  "nc",     "columns"};
  if (contains(usual, lower(name))) return 2;
  static const std::regex counted(
      "(n|num|no)(el.*|points|nodes|items|cols|rows|particles|bodies)|k|ld[a-z]?");
  return has_part(name, usual) || has_part(name, {"no", "number", "elements", "pitch", "stride"}) ||
                 std::regex_match(lower(name), counted)
             ? 1
             : 0;
}

std::optional<std::size_t> axis_named_by(const std::string& name) {
  const std::array<Strings, 3> names{{{"x", "nx", "w", "width", "cols", "columns", "ncols", "nc"},
                                      {"y", "ny", "h", "height", "rows", "nrows", "nr"},
                                      {"z", "nz", "depth"}}};
  for (std::size_t axis = 0; axis < names.size(); ++axis) {
    if (has_part(name, names.at(axis))) return axis;
  }
  return std::nullopt;
}

bool names_offset(const std::string& name) {
  return has_part(name, {"offset", "start", "first", "begin", "base", "index"});
}

bool names_block_side(const std::string& name) {
  static const std::regex usual(
      "(tk)?((block|tile|wg|group|workgroup|local)(size|dim|width|length)?[xyz]?|bs|"
      "(n|num|number|max)?threads(perblock)?|tpb)");
  return std::regex_match(join(parts_of_name(name), ""), usual);
}

std::string stem_of_name(const std::string& name) {
  Strings parts = parts_of_name(name);
  const Strings affixes{"d",    "g",  "c",   "dev",   "device", "gpu",
                        "cuda", "cu", "ocl", "array", "cl",     "opencl"};
  if (parts.size() > 1 && contains(affixes, parts.back())) parts.pop_back();
  if (parts.size() > 1 && contains(affixes, parts.front())) parts.erase(parts.begin());
  return join(parts, "");
}

}  // namespace twinkern::draft
