#include "cli/main.hpp"

#include <iostream>

#include "cli/parser.hpp"
#include "runner/worker.hpp"

namespace twinkern {

int main(int argc, char** argv, const Catalogue& catalogue) {
  try {
    const Strings words(argv, argv + argc);
    if (words.size() == 2 && words[1] == worker_argument) return serve_as_worker(catalogue);
    const std::vector commands{
        devices_command(), list_command(),  run_command(), explain_command(), tune_command(),
        study_command(),   bench_command(), ptx_command(), compare_command(), report_command()};
    const Invocation invocation = parse_command_line(words, commands);
    return invocation.command == nullptr ? 0
                                         : invocation.command->run(invocation.arguments, catalogue);
  } catch (const std::exception& error) {
    std::cerr << "twinkern: " << error.what() << '\n';
    return 2;
  }
}

}  // namespace twinkern
