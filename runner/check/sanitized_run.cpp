#include "runner/check/sanitized_run.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include "backends/emulator/emulator.hpp"
#include "backends/opencl/opencl.hpp"
#include "core/system/host.hpp"
#include "core/system/process.hpp"
#include "emulator/check/fault_finder.hpp"
#include "runner/worker/worker_session.hpp"

namespace twinkern {
namespace {

constexpr const char* order_file = "order.json";
constexpr const char* outcome_file = "outcome.json";

DeviceInfo oclgrind_device() {
  Inventory inventory;
  add_opencl_devices(inventory);
  const auto found = std::ranges::find(inventory.devices, true, &DeviceInfo::interpreted);
  if (found == inventory.devices.end()) throw Unsupported("Oclgrind offers no device");
  return *found;
}

void run_once(const Json& order, const Catalogue& catalogue, emulator::Monitor& monitor) {
  const auto spec = decode<CaseSpec>(order.at("spec"));
  auto devices = decode<std::vector<DeviceInfo>>(order.at("devices"));
  if (devices.empty()) devices.push_back(oclgrind_device());
  WorkerSession session(catalogue);
  for (const DeviceInfo& device : devices) {
    if (device.kind == DeviceKind::emulated && !device.interpreted) {
      session.adopt(open_emulator(device, &monitor));
    } else {
      session.open(device);
    }
  }
  session.set_problem(spec);
  session.handle(protocol::CompileCase{{{}, spec}});
  session.handle(protocol::LoadCase{{{}, spec}});
  // The verdict is dropped, because `check` reports only what the tool finds.
  session.handle(protocol::VerifyCase{{{}, spec.id}});
}

}  // namespace

SanitizedRun run_sanitized(Strings tool, const CaseSpec& spec,
                           const std::vector<DeviceInfo>& devices) {
  const TempFolder folder;
  const auto seconds = static_cast<unsigned>(std::min(std::ceil(spec.timeout_s), 1e9));
  write_file(
      folder.path() / order_file,
      dump_json({{"spec", encode(spec)}, {"devices", encode(devices)}, {"seconds", seconds}}));
  tool.insert(tool.end(),
              {std::filesystem::read_symlink("/proc/self/exe"), sanitized_argument, folder.path()});
  const Stopwatch watch;
  const ProcessResult process = run_process(tool);
  SanitizedRun sanitized{Status::failed, "", process.err};
  if (exists(folder.path() / outcome_file)) {
    const Json outcome = Json::parse(read_file(folder.path() / outcome_file));
    sanitized.status = decode<Status>(outcome.at("status"));
    sanitized.reason = outcome.at("reason");
    sanitized.faults = decode<std::vector<Fault>>(outcome.at("faults"));
    sanitized.traffic = decode<std::vector<Traffic>>(outcome.at("traffic"));
  } else if (watch.elapsed_s() >= seconds) {
    sanitized.ending = Ending::timeout;
    sanitized.reason = fmt::format(
        "timed out after {:g} s; give a smaller --size, or a longer --timeout", spec.timeout_s);
  } else {
    sanitized.ending = Ending::crash;
    sanitized.reason = trim(fmt::format("it ended with status {}: {}", process.status,
                                        (process.err + process.out).substr(0, 1000)));
  }
  return sanitized;
}

int serve_as_sanitized(const Path& folder, const Catalogue& catalogue) {
  const Json order = Json::parse(read_file(folder / order_file));
  alarm(order.at("seconds"));
  Status status = Status::ok;
  std::string reason;
  emulator::FaultFinder finder;
  try {
    run_once(order, catalogue, finder);
  } catch (const Unsupported& error) {
    status = Status::skipped;
    reason = error.what();
  } catch (const std::exception& error) {
    status = Status::failed;
    reason = error.what();
  }
  write_file(folder / outcome_file, dump_json({{"status", encode(status)},
                                               {"reason", reason},
                                               {"faults", encode(finder.faults())},
                                               {"traffic", encode(finder.traffic())}}));
  return 0;
}

}  // namespace twinkern
