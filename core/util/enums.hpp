#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "core/util/errors.hpp"
#include "core/util/text.hpp"

namespace twinkern {

/// The names of a NamedEnum come, in order, from an overload of `enum_names`.
template <class E>
concept NamedEnum = requires(E value) { enum_names(value); };

template <NamedEnum E>
std::string name_of(E value) {
  return enum_names(value).at(static_cast<std::size_t>(value));
}

template <NamedEnum E>
E parse_enum(std::string_view what, std::string_view name) {
  const Strings names = enum_names(E{});
  const auto found = std::find(names.begin(), names.end(), name);
  if (found == names.end()) throw InputError(unknown_name(what, name, names));
  return static_cast<E>(found - names.begin());
}

}  // namespace twinkern
