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
  // SIGHUP is ignored under nohup, and must stay ignored.
  if (struct sigaction old{}; sigaction(SIGHUP, nullptr, &old) == 0 && old.sa_handler != SIG_IGN)
    sigaction(SIGHUP, &action, nullptr);
  process_policy().waiting = throw_if_interrupted;
}

void throw_if_interrupted() {
  const int number = received;
  if (number == 0) return;
  // The flag is cleared because reporting the finished cases may need to start more programs.
  received = 0;
  throw Interrupted(number);
}

}  // namespace twinkern
