#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace twinkern {

struct Progress {
  std::size_t done = 0;  ///< cases, all of them saved
  std::size_t total = 0;
  std::optional<double> remaining_s{};
  std::string activity{};
};

/// Hears how a run is going.
class Observer {
 public:
  virtual ~Observer() = default;
  /// Something is under way; called often.
  virtual void working(const Progress& progress) = 0;
  /// The cases of `progress.activity` are finished and saved.
  virtual void finished(const Progress& progress) = 0;
  virtual void note(const std::string& message) = 0;
};

}  // namespace twinkern
