#include "runner/worker/interrupt.hpp"

#include <csignal>

#include "core/system/process.hpp"

namespace twinkern {
namespace {

volatile std::sig_atomic_t received = 0;

}  // namespace

void catch_interrupts() {
  struct sigaction action{};
  action.sa_handler = [](int number) { received = number; };
  action.sa_flags = SA_RESTART;
  for (const int number : {SIGINT, SIGTERM}) sigaction(number, &action, nullptr);
  // Under nohup it is ignored, and must stay so.
  if (struct sigaction old{}; sigaction(SIGHUP, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);
  process_policy().waiting = throw_if_interrupted;
}

void throw_if_interrupted() {
  const int number = received;
  if (number == 0) return;
  // What was done so far is still reported, which may take further programs.
  received = 0;
  throw Interrupted(number);
}

}  // namespace twinkern
