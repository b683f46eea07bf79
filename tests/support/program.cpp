#include "tests/support/program.hpp"

#include "tests/support/devices.hpp"

namespace twinkern::test {

Path shared_data() {
  const std::string named = environment("TWINKERN_SHARED");
  return std::filesystem::absolute(named.empty() ? "../shared" : named) / "data";
}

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

void OnGpu::SetUp() {
  if (!find_device("cuda", true)) skip_for_want_of_a_gpu();
}

const CaseResult& case_with(const Results& results, const std::string& text) {
  const auto has_it = [&](const CaseResult& result) {
    return (result.id + '$').find(text) != std::string::npos;
  };
  if (std::ranges::count_if(results.cases, has_it) != 1)
    throw std::logic_error("not just one id has " + text);
  return *std::ranges::find_if(results.cases, has_it);
}

const Comparison& against_first(const Results& results, const CaseResult& result) {
  for (auto each = results.comparisons.rbegin(); each != results.comparisons.rend(); ++each) {
    if (each->a == result.id && find_case(results, each->b).contender == result.contender)
      return *each;
  }
  throw std::logic_error(result.id + " is compared with no first case");
}

const CaseResult& case_of(const Results& results, std::string_view variant, std::string_view api) {
  for (const CaseResult& result : results.cases) {
    if (result.variant == variant && result.contender == api) return result;
  }
  throw std::logic_error("there is no case of " + std::string(variant) + " in " + std::string(api));
}

}  // namespace twinkern::test
