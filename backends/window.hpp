#pragma once

#include <memory>
#include <optional>

#include "core/workload/snapshot.hpp"

namespace twinkern {

/// A Window appears on the screen with the first call of `show`.
class Window {
 public:
  virtual ~Window() = default;
  /// Returns false once the user has closed the window, or pressed Esc or Q.
  virtual bool show(const Image& image, const std::string& title) = 0;
};

/// Returns how to get SDL2 where it is missing, and otherwise nothing.
std::optional<std::string> why_no_window();

/// Throws Unsupported, with the cause, where there is no SDL2 or no display.
std::unique_ptr<Window> open_window();

}  // namespace twinkern
