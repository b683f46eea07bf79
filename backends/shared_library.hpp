#pragma once

#include <memory>
#include <string>

#include "core/util/errors.hpp"

namespace twinkern {

/// A library cannot be loaded, or lacks a symbol.
struct LibraryError : Unsupported {
  using Unsupported::Unsupported;
  bool is_unopened = false;   ///< The library's own file is missing or unreadable.
  bool lacks_file = false;    ///< The library, or one that it depends on, does not exist.
  bool names_library = true;  ///< The message begins with the name that was asked for.
};

/// A SharedLibrary is opened at run time, so that twinkern starts without it and can say that it is
/// missing.
class SharedLibrary {
 public:
  /// Drivers start threads and exit handlers, so their libraries must stay until the process ends.
  enum class Lifetime : bool { until_closed, process };

  /// Throws LibraryError, with the loader's reason, where the library cannot be opened.
  explicit SharedLibrary(const std::string& name, Lifetime stay = Lifetime::process);

  /// Returns null where the symbol is absent.
  template <class T>
  [[nodiscard]] T* find(const std::string& symbol) const {
    return reinterpret_cast<T*>(address(symbol));
  }

  template <class T>
  [[nodiscard]] T* get(const std::string& symbol) const {
    if (T* found = find<T>(symbol)) return found;
    throw LibraryError(name_ + " has no " + symbol);
  }

 private:
  [[nodiscard]] void* address(const std::string& symbol) const;

  std::string name_;
  std::shared_ptr<void> handle_;
};

/// Opens a library of NVIDIA's driver, looking also where container runtimes put it. Returns the
/// name that worked, or throws Unsupported.
std::string find_driver_library(const std::string& name);

}  // namespace twinkern
