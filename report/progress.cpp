#include "report/progress.hpp"

#include <fmt/format.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cmath>
#include <iostream>

#include "core/system/files.hpp"

namespace twinkern {
namespace {

constexpr std::size_t bar_width = 20;
constexpr double bar_period_s = 0.1;
constexpr double line_period_s = 1;

bool is_terminal(std::FILE* stream) {
  return isatty(fileno(stream)) != 0 && environment("TERM") != "dumb";
}

std::string describe_progress(const Progress& progress) {
  std::string text = fmt::format("{}/{} {}", progress.done, progress.total, progress.unit);
  if (progress.remaining_s && progress.done < progress.total) {
    const auto seconds = static_cast<std::int64_t>(std::ceil(*progress.remaining_s));
    text += fmt::format(", about {}:{:02} left", seconds / 60, seconds % 60);
  }
  return text + ": " + progress.activity;
}

}  // namespace

bool takes_colour(std::FILE* stream) {
  return is_terminal(stream) && environment("NO_COLOR").empty();
}

std::optional<std::size_t> terminal_width(std::FILE* stream) {
  winsize size{};
  if (ioctl(fileno(stream), TIOCGWINSZ, &size) != 0 || size.ws_col == 0) return std::nullopt;
  return size.ws_col;
}

ProgressPrinter::ProgressPrinter() : on_terminal_(is_terminal(stderr)) {}

void ProgressPrinter::working(const Progress& progress) {
  if (!on_terminal_ || (shown_ && since_shown_.elapsed_s() < bar_period_s)) return;
  const std::size_t filled = progress.total == 0 ? 0 : bar_width * progress.done / progress.total;
  const std::string line =
      fmt::format("[{:-<{}}] {}", std::string(filled, '#'), bar_width, describe_progress(progress));
  std::cerr << '\r' + line.substr(0, terminal_width(stderr).value_or(80) - 1) + "\x1b[K";
  shown_ = true;
  since_shown_ = {};
}

void ProgressPrinter::finished(const Progress& progress) {
  if (on_terminal_) {
    working(progress);
  } else if (!shown_ || since_shown_.elapsed_s() >= line_period_s ||
             progress.done == progress.total) {
    std::cerr << describe_progress(progress) + '\n';
    shown_ = true;
    since_shown_ = {};
  }
}

void ProgressPrinter::note(const std::string& message) {
  clear();
  std::cerr << "twinkern: " + message + '\n';
}

void ProgressPrinter::clear() {
  if (!on_terminal_ || !shown_) return;
  std::cerr << "\r\x1b[K";
  shown_ = false;
}

}  // namespace twinkern
