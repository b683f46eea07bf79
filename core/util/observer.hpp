#pragma once

#include <cstddef>
#include <optional>
#include <string>

namespace twinkern {

struct Progress {
  std::size_t done = 0;  ///< A case counts as done once it is saved.
  std::size_t total = 0;
  std::optional<double> remaining_s{};
  std::string activity{};
  std::string unit = "cases";
};

/// An Observer is told of a run's progress.
class Observer {
 public:
  virtual ~Observer() = default;
  /// `working` is called often while something is under way.
  virtual void working(const Progress& progress) = 0;
  /// The cases of `progress.activity` are finished and saved.
  virtual void finished(const Progress& progress) = 0;
  virtual void note(const std::string& message) = 0;
};

}  // namespace twinkern
