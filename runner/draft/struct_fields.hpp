#pragma once

#include "runner/draft/draft_source.hpp"

namespace twinkern::draft {

/// A DraftField is a member of a struct, or a gap, as the `fields` of a pair file have it.
struct DraftField {
  Leaf leaf{};
  std::string type{};     ///< The type is spelled as in a pair file, and is empty for a gap.
  std::string padding{};  ///< A gap has this expression for its bytes.
};

/// Gives the type of one of the parameter's leaves as a pair file spells it, such as "realx2".
std::string type_of_leaf(const DraftParameter& parameter, std::size_t leaf);

/// Gives the fields that a pair file lays out as the compiler does the parameter. Throws InputError
/// for a struct that is packed more tightly than that.
std::vector<DraftField> fields_of(const DraftParameter& parameter, Language language);

}  // namespace twinkern::draft
