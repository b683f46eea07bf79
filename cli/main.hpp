#pragma once

#include "core/workload/workload.hpp"

namespace twinkern {

/// The whole command line, over any catalogue. Gives the exit status. The worker process is this
/// executable started again, so call it first in your own `main`, always with the same catalogue.
int main(int argc, char** argv, const Catalogue& catalogue);

}  // namespace twinkern
