#pragma once

#include <cstdio>

#include "core/system/host.hpp"
#include "core/util/observer.hpp"

namespace twinkern {

/// Whether the stream is a terminal that takes colour, with NO_COLOR unset or empty.
bool takes_colour(std::FILE* stream);

/// Nothing where the stream is no terminal.
std::optional<std::size_t> terminal_width(std::FILE* stream);

/// Progress and notes on standard error: one moving bar on a terminal, else plain lines.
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
