#include "cli/main.hpp"
#include "workloads/catalogue.hpp"

int main(int argc, char** argv) {
  return twinkern::main(argc, argv, twinkern::builtin_catalogue());
}
