#include "tests/support/program.hpp"

namespace twinkern::test {

ProcessResult shell(const std::string& line) {
  const Path programs = std::filesystem::read_symlink("/proc/self/exe").parent_path();
  return run_process(
      {"env", "PATH=" + programs.string() + ':' + environment("PATH"), "bash", "-c", line});
}

ProcessResult InFolder::run(const std::string& line) const {
  return shell("cd '" + folder_.path().string() + "' || exit; " + line);
}

Results InFolder::results() const {
  return results_from_json(read_file(path("out/results.json")), "out");
}

const CaseResult& case_of(const Results& results, std::string_view variant, std::string_view api) {
  for (const CaseResult& result : results.cases) {
    if (result.variant == variant && result.api == api) return result;
  }
  throw std::logic_error("there is no case of " + std::string(variant) + " in " + std::string(api));
}

}  // namespace twinkern::test
