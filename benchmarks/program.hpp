#pragma once

#include <iostream>

#include "core/results/results.hpp"
#include "core/system/host.hpp"
#include "core/system/process.hpp"
#include "core/util/errors.hpp"

namespace twinkern {

inline Path programs_folder() {
  return std::filesystem::read_symlink("/proc/self/exe").parent_path();
}

/// The program is sought beside this one first, so that the same build is measured. The command may
/// start with NAME=VALUE words. The folder also gets report.md, which a published run needs.
inline Results run_for_results(Strings command, const Path& folder) {
  command.insert(command.begin(),
                 {"env", "PATH=" + programs_folder().string() + ':' + environment("PATH")});
  command.insert(command.end(), {"-o", folder, "--format", "markdown"});
  const ProcessResult process = run_process(command);
  std::cerr << process.err;
  if (process.status != 0) throw InputError("the run did not pass:\n" + process.out);
  write_file(folder / "report.md", process.out);
  return results_from_json(read_file(folder / "results.json"), folder);
}

/// Returns a study's results and its time in seconds. The compiler caches start empty, so that the
/// time is that of a first run.
inline std::pair<Results, double> run_study_afresh(const std::string& name, const Path& folder) {
  const TempFolder cache;
  const Stopwatch watch;
  Results results = run_for_results(
      {"TWINKERN_CACHE=" + cache.path().string(),
       "CUDA_CACHE_PATH=" + (cache.path() / "driver").string(), "twinkern", "study", name},
      folder);
  return {std::move(results), watch.elapsed_s()};
}

/// An error gives status 2, so that a caller can tell it from a missed target.
template <class Score>
int status_of(const char* program, const Score& score) try {
  return score();
} catch (const std::exception& error) {
  std::cerr << program << ": " << error.what() << '\n';
  return 2;
}

inline int score_in_folder(const char* program, int argc, char** argv, int (*score)(const Path&)) {
  return status_of(program, [&] {
    if (argc != 2) throw InputError("name one folder for the results");
    return score(argv[1]);
  });
}

/// `score` gets the input's path from the folder, since the study that names it is written there.
inline int score_on_input(const char* program, const std::string& input, int argc, char** argv,
                          int (*score)(const Path& folder, const Path& input)) {
  return status_of(program, [&] {
    if (argc != 3) throw InputError("name a folder for the results, and " + input);
    return score(argv[1], relative(absolute(Path(argv[2])), absolute(Path(argv[1]))));
  });
}

}  // namespace twinkern
