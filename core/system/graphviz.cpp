#include "core/system/graphviz.hpp"

#include <csignal>

#include "core/system/process.hpp"
#include "core/util/errors.hpp"

namespace twinkern {

std::optional<std::string> draw_graph(const Path& program, const std::string& dot,
                                      const std::string& format, int most_s) {
  const TempFolder folder;
  write_file(folder.path() / "graph.dot", dot);
  ProcessResult result =
      run_process({"/bin/sh", "-c", R"(ulimit -t "$0"; exec "$@")", std::to_string(most_s), program,
                   "-T" + format, folder.path() / "graph.dot"});
  if (result.status == 128 + SIGKILL) return std::nullopt;
  if (result.status != 0) throw InputError("Graphviz failed: " + trim(result.err));
  return std::move(result.out);
}

}  // namespace twinkern
