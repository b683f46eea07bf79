#pragma once

#include <stdexcept>

namespace twinkern {

struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

/// From here on SIGINT, SIGTERM and SIGHUP only raise a flag, which every wait for a process looks
/// at.
void catch_interrupts();
void throw_if_interrupted();

}  // namespace twinkern
