#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

/// Runs the whole command line with any catalogue, and gives the exit status. The worker process is
/// this executable started again, so call the function first in your own `main`, always with the
/// same catalogue.
int main(int argc, char** argv, const Catalogue& catalogue);

}  // namespace twinkern
