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

/// Runs a program from beside this one, after any NAME=VALUE words, into the result folder. The
/// report goes there too, as report.md.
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

/// A study's results, and the seconds that it took with empty compiler caches.
inline std::pair<Results, double> run_study_afresh(const std::string& name, const Path& folder) {
  const TempFolder cache;
  const Stopwatch watch;
  Results results = run_for_results(
      {"TWINKERN_CACHE=" + cache.path().string(),
       "CUDA_CACHE_PATH=" + (cache.path() / "driver").string(), "twinkern", "study", name},
      folder);
  return {std::move(results), watch.elapsed_s()};
}

/// The `main` of a benchmark whose one argument is the folder for its results.
inline int score_in_folder(const char* program, int argc, char** argv,
                           int (*score)(const Path&)) try {
  if (argc != 2) throw InputError("name one folder for the results");
  return score(argv[1]);
} catch (const std::exception& error) {
  std::cerr << program << ": " << error.what() << '\n';
  return 2;
}

}  // namespace twinkern
