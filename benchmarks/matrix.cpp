// Usage: benchmark_matrix [FILE...]
//
// This measures the speed and memory of the matrix reader. It generates its own files, so that it
// needs no download, and holds each FILE to the same targets.

#include "workloads/matrix/matrix.hpp"

#include <algorithm>
#include <ctime>
#include <fstream>
#include <random>
#include <sstream>

#include "benchmarks/target.hpp"
#include "core/system/files.hpp"
#include "core/system/process.hpp"
#include "core/util/errors.hpp"
#include "core/util/random.hpp"
#include "workloads/matrix/source.hpp"

namespace twinkern {
namespace {

constexpr const char* child_argument = "--read-once";

struct CompileSettings {
  const char* name;
  const char* generator;
  const char* kind;  ///< This is the end of the file's banner, such as "real general".
  bool is_shuffled = false;
};

/// The entries go column by column with up to 17 digits, because SuiteSparse's files do.
std::string market_text(const CompileSettings& compile_settings) {
  const Matrix matrix = load_matrix(compile_settings.generator);
  const std::string_view kind = compile_settings.kind;
  std::vector<std::pair<std::int32_t, std::int32_t>> places;
  for (std::int32_t j = 0; j < matrix.rows; ++j) {
    for (std::int32_t i = matrix.row_starts[j]; i < matrix.row_starts[j + 1]; ++i)
      if (kind.ends_with("general") || matrix.columns[i] >= j)
        places.emplace_back(matrix.columns[i], j);
  }
  if (compile_settings.is_shuffled) std::ranges::shuffle(places, std::mt19937(1));
  std::string text = fmt::format("%%MatrixMarket matrix coordinate {0}\n{1} {1} {2}\n", kind,
                                 matrix.rows, places.size());
  const auto out = std::back_inserter(text);
  for (const auto& [row, column] : places) {
    fmt::format_to(out, "{} {}", row + 1, column + 1);
    if (kind.starts_with("real")) fmt::format_to(out, " {}", random_real(1, text.size()));
    text += '\n';
  }
  return text;
}

double status_bytes(const std::string& key) {
  const std::string status = read_file("/proc/self/status");
  return 1024 * std::stod(status.substr(status.find(key) + key.size()));
}

/// Each read has a process of its own, so that no earlier work has raised its peak of memory. Its
/// time is the processor's, user and system, so that a busy machine does not lengthen it.
int read_once(const std::string& path) {
  const double before_bytes = status_bytes("VmRSS:");
  const std::clock_t start = std::clock();
  const Matrix matrix = load_matrix(path);
  const double seconds = static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
  std::cout << fmt::format("{} {} {}\n", seconds, status_bytes("VmHWM:") - before_bytes,
                           sparse::csr_bytes(matrix.rows, matrix.values.size()));
  return 0;
}

double unpacked_bytes(const Path& path) {
  sparse::FileSource source(path, {});
  std::vector<char> buffer(65536);
  std::size_t bytes = 0;
  while (const std::size_t count = source.read(buffer)) bytes += count;
  return static_cast<double>(bytes);
}

void score(const std::string& name, const Path& path, Scorecard& card) {
  std::vector<double> times;
  double most_growth = 0;
  for (int run = 0; run < 5; ++run) {
    const ProcessResult child =
        run_process({std::filesystem::read_symlink("/proc/self/exe"), child_argument, path});
    if (child.status != 0) throw InputError(trim(child.err));
    double peak_bytes = 0;
    double matrix_bytes = 0;
    std::istringstream(child.out) >> times.emplace_back() >> peak_bytes >> matrix_bytes;
    most_growth = std::max(most_growth, peak_bytes / matrix_bytes);
  }
  std::ranges::sort(times);
  const double megabytes = unpacked_bytes(path) / 1e6;
  const double speed = megabytes / times[times.size() / 2];
  card.add(fmt::format("{}: {:.0f} MB of text at {:.0f} MB/s", name, megabytes, speed),
           "150 or more", speed >= 150);
  card.add(fmt::format("{}: peak memory {:.2f} times the matrix", name, most_growth), "under 3",
           most_growth < 3);
}

int score_all(const Strings& files) {
  const TempFolder folder;
  const Path path = folder.path() / "m.mtx";
  Scorecard card;
  for (const CompileSettings& compile_settings :
       {CompileSettings{"pattern, symmetric", "laplace3d:100", "pattern symmetric"},
        CompileSettings{"pattern, scattered", "powerlaw:256Ki", "pattern general"},
        CompileSettings{"real, shuffled", "powerlaw:256Ki", "real general", true},
        CompileSettings{"real, scattered", "powerlaw:256Ki", "real general"},
        CompileSettings{"real, symmetric", "laplace3d:100", "real symmetric"}}) {
    std::ofstream(path) << market_text(compile_settings);
    score(compile_settings.name, path, card);
  }
  const Path archive = folder.path() / "m.tar.gz";
  const ProcessResult tar = run_process({"tar", "-C", folder.path(), "-czf", archive, "m.mtx"});
  if (tar.status != 0) throw InputError("tar failed: " + tar.err);
  score("real, symmetric, .tar.gz", archive, card);
  for (const std::string& file : files) score(file, file, card);
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) try {
  const twinkern::Strings words(argv + 1, argv + argc);
  if (words.size() == 2 && words[0] == twinkern::child_argument)
    return twinkern::read_once(words[1]);
  return twinkern::score_all(words);
} catch (const std::exception& error) {
  std::cerr << "benchmark_matrix: " << error.what() << '\n';
  return 2;
}
