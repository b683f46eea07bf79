#pragma once

#include <memory>
#include <optional>

#include "core/workload/snapshot.hpp"

namespace twinkern {

/// It appears with its first picture.
class Window {
 public:
  virtual ~Window() = default;
  /// False once the user has closed it, or pressed Esc or Q.
  virtual bool show(const Image& image, const std::string& title) = 0;
};

/// Where SDL2 is missing, how to get it.
std::optional<std::string> window_obstacle();

/// Throws Unsupported, with the cause, without SDL2 or a display.
std::unique_ptr<Window> open_window();

}  // namespace twinkern
