#include "backends/cuda/nvml.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <filesystem>
#include <set>

#include "backends/shared_library.hpp"

namespace twinkern {
namespace {

// These have the layouts of nvmlProcessInfo_v2_t and nvmlProcessUtilizationSample_t.
struct NvmlProcess {
  unsigned pid;
  unsigned long long memory_bytes;
  std::array<unsigned, 2> instances;
};
struct NvmlUsage {
  unsigned pid;
  unsigned long long time;
  unsigned busy_percent;
  std::array<unsigned, 3> other_percents;
};
constexpr unsigned most_processes = 1024;

// NVML's functions are declared here, since many toolkits lack nvml.h. Each returns 0 on success.
struct Nvml {
  SharedLibrary library{find_driver_library("libnvidia-ml.so.1")};
  int (*init)() = library.get<int()>("nvmlInit_v2");
  int (*driver_version)(char*,
                        unsigned) = library.get<int(char*, unsigned)>("nvmlSystemGetDriverVersion");
  int (*device)(const char*,
                void**) = library.get<int(const char*, void**)>("nvmlDeviceGetHandleByUUID");
  // A driver before 510 lacks some of the rest.
  using ListProcesses = int(void*, unsigned*, NvmlProcess*);
  ListProcesses* computing = library.find<ListProcesses>("nvmlDeviceGetComputeRunningProcesses_v3");
  ListProcesses* drawing = library.find<ListProcesses>("nvmlDeviceGetGraphicsRunningProcesses_v3");
  ListProcesses* mps_clients =
      library.find<ListProcesses>("nvmlDeviceGetMPSComputeRunningProcesses_v3");
  using ListUsage = int(void*, NvmlUsage*, unsigned*, unsigned long long);
  ListUsage* usage = library.find<ListUsage>("nvmlDeviceGetProcessUtilization");
  using ReadCounter = int(void*, int, unsigned*);
  ReadCounter* bus_throughput = library.find<ReadCounter>("nvmlDeviceGetPcieThroughput");
  using Name = int(unsigned, char*, unsigned);
  Name* process_name = library.find<Name>("nvmlSystemGetProcessName");
};

std::optional<Nvml> start_nvml() {
  try {
    Nvml nvml;
    if (nvml.init() != 0) return std::nullopt;
    return nvml;
  } catch (const Unsupported&) {
    return std::nullopt;
  }
}

const std::optional<Nvml>& loaded_nvml() {
  static const std::optional<Nvml> nvml = start_nvml();
  return nvml;
}

std::optional<void*> find_card(const DeviceInfo& info) {
  const std::string uuid = "GPU-" + (info.card_uuid.empty() ? info.uuid : info.card_uuid);
  const auto& nvml = loaded_nvml();
  void* device = nullptr;
  if (!nvml || nvml->device(uuid.c_str(), &device) != 0) return std::nullopt;
  return device;
}

std::set<unsigned> processes_in(Nvml::ListProcesses* list, void* device) {
  std::vector<NvmlProcess> processes(most_processes);
  unsigned count = most_processes;
  std::set<unsigned> pids;
  if (list == nullptr || list(device, &count, processes.data()) != 0) return pids;
  for (unsigned i = 0; i < count; ++i) pids.insert(processes.at(i).pid);
  return pids;
}

std::set<unsigned> other_processes(const Nvml& nvml, void* device) {
  // The work of MPS's clients is put down to its server, so none of them is seen to be busy.
  std::set<unsigned> present = processes_in(nvml.mps_clients, device);
  present.erase(getpid());
  if (!present.empty()) return present;
  for (Nvml::ListProcesses* list : {nvml.computing, nvml.drawing})
    present.merge(processes_in(list, device));
  present.erase(getpid());
  std::vector<NvmlUsage> usages(most_processes);
  unsigned count = most_processes;
  if (nvml.usage == nullptr || nvml.usage(device, usages.data(), &count, 0) != 0) return present;
  std::set<unsigned> busy;
  for (unsigned i = 0; i < count; ++i) {
    if (usages.at(i).busy_percent > 0 && present.contains(usages[i].pid))
      busy.insert(usages[i].pid);
  }
  return busy.empty() ? present : busy;
}

}  // namespace

std::optional<std::string> nvml_driver_version() {
  const auto& nvml = loaded_nvml();
  std::array<char, 96> text{};
  if (!nvml || nvml->driver_version(text.data(), text.size() - 1) != 0) return std::nullopt;
  return text.data();
}

Strings nvml_other_programs(const DeviceInfo& info) {
  const auto& nvml = loaded_nvml();
  const std::optional<void*> device = find_card(info);
  if (!nvml || !device || nvml->process_name == nullptr) return {};
  Strings programs;
  for (const unsigned pid : other_processes(*nvml, *device)) {
    std::array<char, 1024> path{};
    // In a container the numbers may be the host's, so one without a name may be this process.
    if (nvml->process_name(pid, path.data(), path.size() - 1) != 0 || path[0] == 0) continue;
    programs.push_back(fmt::format("{} (process {})",
                                   std::filesystem::path(path.data()).filename().string(), pid));
  }
  return programs;
}

double nvml_bus_bytes_per_s(const DeviceInfo& info) {
  const auto& nvml = loaded_nvml();
  const std::optional<void*> device = find_card(info);
  if (!nvml || !device || nvml->bus_throughput == nullptr) return 0;
  double kb_per_s = 0;
  for (const int direction : {0, 1}) {
    if (unsigned rate = 0; nvml->bus_throughput(*device, direction, &rate) == 0) kb_per_s += rate;
  }
  return 1e3 * kb_per_s;
}

int nvml_count_mps_clients(const DeviceInfo& info) {
  const auto& nvml = loaded_nvml();
  const std::optional<void*> device = find_card(info);
  return nvml && device ? static_cast<int>(processes_in(nvml->mps_clients, *device).size()) : 0;
}

}  // namespace twinkern
