#include "tests/recorded/opencl_host.hpp"

/// This library is linked to the loader and opened privately, as a Python extension is.
extern "C" [[gnu::visibility("default")]] void run_plugin() {
  recorded::Host host;
  cl_mem data = host.buffer();
  host.add_to(data, 1);
  host.print_sum(data);
}
