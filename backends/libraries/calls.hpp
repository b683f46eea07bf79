#pragma once

#include <fmt/core.h>

#include <functional>
#include <stdexcept>

#include "backends/shared_library.hpp"
#include "core/system/files.hpp"
#include "core/util/text.hpp"

// These helpers open a baseline's library and call its functions.
namespace twinkern {

/// Opens the first of `files` that loads, or the file that TWINKERN_<NAME> names. Throws
/// Unsupported, with the `remedy`, where none loads.
SharedLibrary open_library(const std::string& name, Strings files, const std::string& remedy);

/// Binds arguments to a library function that returns a status; the call throws unless that is 0.
/// Each argument must have exactly its parameter's type, since the signature is deduced from them.
template <class... Arguments>
std::function<void()> bind_call(const SharedLibrary& library, const std::string& name,
                                Arguments... arguments) {
  return [=, function = library.get<int(Arguments...)>(name)] {
    if (const int status = function(arguments...); status != 0)
      throw std::runtime_error(fmt::format("{} failed with status {}", name, status));
  };
}

/// Calls a library function at once. Each argument must have exactly its parameter's type.
template <class Result, class... Arguments>
Result call(const SharedLibrary& library, const std::string& name, Arguments... arguments) {
  return library.get<Result(Arguments...)>(name)(arguments...);
}

}  // namespace twinkern
