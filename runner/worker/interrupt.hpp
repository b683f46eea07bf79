#pragma once

#include <stdexcept>

namespace twinkern {

struct Interrupted : std::exception {
  explicit Interrupted(int number) : signal(number) {}
  int signal;
};

/// Makes SIGINT, SIGTERM and SIGHUP set a flag in place of ending the process. Every wait for a
/// child process then throws Interrupted once the flag is set.
void catch_interrupts();
void throw_if_interrupted();

}  // namespace twinkern
