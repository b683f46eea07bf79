#pragma once

#include <cstdio>

#include "core/system/host.hpp"
#include "core/util/observer.hpp"

namespace twinkern {

/// Tells whether the stream is a terminal that takes colour, with NO_COLOR unset or empty.
bool takes_colour(std::FILE* stream);

/// Gives the terminal's width in columns, or nothing where the stream is no terminal.
std::optional<std::size_t> terminal_width(std::FILE* stream);

/// Prints progress and notes on standard error, as one moving bar on a terminal and else as lines.
class ProgressPrinter : public Observer {
 public:
  ProgressPrinter();
  ~ProgressPrinter() override { clear(); }
  ProgressPrinter(const ProgressPrinter&) = delete;
  ProgressPrinter& operator=(const ProgressPrinter&) = delete;

  void working(const Progress& progress) override;
  void finished(const Progress& progress) override;
  void note(const std::string& message) override;

  /// Takes the bar off the screen.
  void clear();

 private:
  bool on_terminal_;
  bool shown_ = false;
  Stopwatch since_shown_;
};

}  // namespace twinkern
