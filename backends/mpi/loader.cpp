#include "backends/install_prefix.hpp"
#include "backends/mpi/world.hpp"
#include "backends/shared_library.hpp"

namespace twinkern {

namespace {

SharedLibrary open_plugin() {
  const std::string named = environment("TWINKERN_MPI");
  const Path plugin =
      named.empty() ? install_prefix() / "lib/twinkern/libtwinkern_mpi.so" : Path(named);
  std::error_code ignored;
  if (!exists(plugin, ignored)) {
    throw InputError(named.empty()
                         ? "this twinkern was built without MPI; install it (apt install "
                           "libopenmpi-dev) and build again"
                         : "TWINKERN_MPI names " + named + ", and there is no such plugin for MPI");
  }
  try {
    return SharedLibrary(plugin);
  } catch (const Unsupported& error) {
    throw InputError(std::string("MPI cannot be loaded: ") + error.what() +
                     "; install the MPI that twinkern was built with (apt install openmpi-bin)");
  }
}

}  // namespace

std::optional<std::string> why_no_mpi() try {
  open_plugin();
  return std::nullopt;
} catch (const InputError& error) {
  return error.what();
}

std::unique_ptr<World> join_world() {
  return std::unique_ptr<World>(open_plugin().get<JoinWorld>("twinkern_join_world")());
}

}  // namespace twinkern
