#pragma once

#include <fmt/core.h>

#include <functional>
#include <stdexcept>

#include "backends/shared_library.hpp"
#include "core/system/files.hpp"
#include "core/util/text.hpp"

// Opening a baseline's library, and calling it.
namespace twinkern {

/// Opens the first of the files that is there, or the one that TWINKERN_<NAME> names. Throws
/// Unsupported, with the `remedy`.
SharedLibrary open_library(const std::string& name, Strings files, const std::string& remedy);

/// For a function that returns a status. Each argument must have the very type that it takes.
template <class... Arguments>
std::function<void()> bind_call(const SharedLibrary& library, const std::string& name,
                                Arguments... arguments) {
  return [=, function = library.get<int(Arguments...)>(name)] {
    if (const int status = function(arguments...); status != 0)
      throw std::runtime_error(fmt::format("{} failed with status {}", name, status));
  };
}

/// Calls any function at once, with the same care for the arguments.
template <class Result, class... Arguments>
Result call(const SharedLibrary& library, const std::string& name, Arguments... arguments) {
  return library.get<Result(Arguments...)>(name)(arguments...);
}

}  // namespace twinkern
