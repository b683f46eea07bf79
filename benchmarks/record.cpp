// This measures what `twinkern record` costs a program, in each API that has a device. The program
// is this one, started again with a task. The folder, whose disk is measured, needs 5 GiB.
#include <fcntl.h>
#include <spawn.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <fstream>
#include <sstream>

#include "benchmarks/program.hpp"
#include "benchmarks/record/recorded_device.hpp"
#include "benchmarks/target.hpp"
#include "record/read/recording.hpp"

namespace twinkern {
namespace {

constexpr std::uint64_t large_bytes = std::uint64_t{4} << 30U;
constexpr int many_launches = 100'000;
constexpr double mebibyte = 1 << 20U;
using Kernel = RecordedDevice::Kernel;

double sync_s(const Path& file) {
  const Stopwatch watch;
  const Descriptor descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC));
  fsync(descriptor.get());
  return watch.elapsed_s();
}

double seconds_for_each_launch(RecordedDevice& device, int launches) {
  const Stopwatch watch;
  for (int i = 1; i <= launches; ++i) {
    device.launch(Kernel::usual, RecordedDevice::block, i);
    if (i % 1000 == 0) device.finish();
  }
  return watch.elapsed_s() / launches;
}

/// The task prints its device's name, or its seconds for a small launch, for the large one, and for
/// bringing the recording to the disk.
int run_task(const std::string& api, const std::string& task, const Path& recording) {
  const std::uint64_t bytes = task == "large" ? large_bytes : 4096;
  const auto device = api == "cuda" ? open_cuda_device(bytes) : open_opencl_device(bytes);
  if (task == "name") {
    std::cout << (device ? device->name() : "") << '\n';
    return 0;
  }
  seconds_for_each_launch(*device, 2000);
  std::cout << seconds_for_each_launch(*device, many_launches) << '\n';
  if (task != "large") return 0;
  // No two chunks are then equal, so all are written.
  constexpr std::uint64_t factor = 0x9e3779b97f4a7c15;
  device->launch(Kernel::usual, bytes / 8, factor);
  device->finish();
  const Stopwatch watch;
  device->launch(Kernel::chosen, bytes / 8, factor);
  device->finish();
  std::cout << watch.elapsed_s() << ' ' << sync_s(recording) << '\n';
  return 0;
}

/// Runs the command, and prints the most bytes that it, or any child of it, has held.
int run_with_peak(char** command) {
  pid_t pid = 0;
  int status = 1;
  rusage usage{};
  if (posix_spawn(&pid, command[0], nullptr, nullptr, command, environ) == 0)
    wait4(pid, &status, 0, &usage);
  std::cout << usage.ru_maxrss * 1024 << '\n';
  return status == 0 ? 0 : 1;
}

struct Figures {
  double launch_s = 0;
  double large_s = 0;
  double sync_s = 0;
  double peak_bytes = 0;
};

Figures measure(const std::string& api, const std::string& task, const Path& file,
                bool is_recorded) {
  const Path self = programs_folder() / "benchmark_record";
  remove(file);
  Strings command{self, "--peak", self, "--task", api, task, file};
  if (is_recorded)
    command.insert(command.begin() + 2, {programs_folder() / "twinkern", "record", "-o", file,
                                         "--kernel", "chosen", "--"});
  const ProcessResult result = run_process(command);
  if (result.status != 0) throw InputError("the program failed:\n" + result.err);
  if (is_recorded) {
    const auto recording =
        record::read_recording(file, record::Chunks::unchecked, record::Detail::without_arguments);
    if (recording.traces.size() != 1 || recording.traces[0].launches().size() < many_launches ||
        (task == "large" && recording.file_bytes < large_bytes))
      throw InputError("the recording is not whole:\n" + result.err);
  }
  remove(file);
  Figures figures;
  std::istringstream numbers(result.out);
  numbers >> figures.launch_s;
  if (task == "large") numbers >> figures.large_s >> figures.sync_s;
  numbers >> figures.peak_bytes;
  return figures;
}

double disk_bytes_per_s(const Path& path) {
  constexpr int chunks = 1024;
  std::string chunk(1U << 20U, '\0');
  for (std::size_t i = 0; i < chunk.size(); ++i) chunk[i] = static_cast<char>(i * i >> 7U);
  const Stopwatch watch;
  std::ofstream file(path, std::ios::binary);
  for (int i = 0; i < chunks; ++i) file << chunk;
  if (!file.flush()) throw InputError("cannot write " + path.string());
  sync_s(path);
  const double speed = chunks * mebibyte / watch.elapsed_s();
  remove(path);
  return speed;
}

void score_api(Scorecard& card, const std::string& api, const Path& file) {
  const std::string device =
      trim(run_process({programs_folder() / "benchmark_record", "--task", api, "name", file}).out);
  std::cout << api_title(api) << ": " << (device.empty() ? "no device" : device) << '\n';
  if (device.empty()) return;
  double alone_s = 1;
  double recorded_s = 1;
  double tool_bytes = 0;
  for (int i = 0; i < 2; ++i) {
    alone_s = std::min(alone_s, measure(api, "small", file, false).launch_s);
    const Figures recorded = measure(api, "small", file, true);
    recorded_s = std::min(recorded_s, recorded.launch_s);
    // This is the larger of twinkern's and the small program's, so it bounds twinkern's.
    tool_bytes = recorded.peak_bytes;
  }
  card.add(fmt::format("{}: a launch that is not stored takes {:.1f} us more, {:.1f} us in all",
                       api_title(api), (recorded_s - alone_s) * 1e6, recorded_s * 1e6),
           "under 20 us more", recorded_s - alone_s < 20e-6);
  const Figures alone = measure(api, "large", file, false);
  const double disk = disk_bytes_per_s(file);
  const Figures recorded = measure(api, "large", file, true);
  const double speed = large_bytes / (recorded.large_s + recorded.sync_s - alone.large_s);
  card.add(
      fmt::format(
          "{}: data is stored at {:.0f} MiB/s, {:.2f} of the disk's {:.0f} MiB/s, both with fsync",
          api_title(api), speed / mebibyte, speed / disk, disk / mebibyte),
      "0.5 or more", speed >= disk / 2);
  const double extra_bytes = std::max(0.0, recorded.peak_bytes - alone.peak_bytes);
  card.add(fmt::format("{}: 100,000 launches and 4 GiB take {:.0f} MiB more in the program, and at "
                       "most {:.0f} MiB in twinkern",
                       api_title(api), extra_bytes / mebibyte, tool_bytes / mebibyte),
           "under 1 GiB", extra_bytes + tool_bytes < 1024 * mebibyte);
}

int score_recording(const Path& folder) {
  create_directories(folder);
  Scorecard card;
  for (const char* api : {"opencl", "cuda"}) score_api(card, api, folder / "benchmark.rec");
  return card.exit_status();
}

}  // namespace
}  // namespace twinkern

int main(int argc, char** argv) try {
  const twinkern::Strings words(argv, argv + argc);
  if (argc == 5 && words[1] == "--task") return twinkern::run_task(words[2], words[3], words[4]);
  if (argc > 2 && words[1] == "--peak") return twinkern::run_with_peak(argv + 2);
  return twinkern::score_in_folder("benchmark_record", argc, argv, twinkern::score_recording);
} catch (const std::exception& error) {
  std::cerr << "benchmark_record: " << error.what() << '\n';
  return 2;
}
