#include "tests/recorded/opencl_host.hpp"

int main(int argc, char** argv) {
  using namespace recorded;
  for (const Scenarios& scenarios : {memory_scenarios(), code_scenarios(), order_scenarios()}) {
    if (argc < 2 || !scenarios.contains(argv[1])) continue;
    Host host;
    scenarios.at(argv[1])(host);
    return argc > 2 ? std::stoi(argv[2]) : 0;
  }
  std::fputs("usage: recorded_opencl SCENARIO [EXIT_STATUS]\n", stderr);
  return 99;
}
