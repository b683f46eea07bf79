#pragma once

#include <functional>
#include <map>
#include <memory>
#include <random>
#include <set>

#include "core/timing/measuring_kernels.hpp"
#include "core/workload/workload.hpp"
#include "runner/worker/sample_source.hpp"

namespace twinkern {

/// OpenDevices holds a worker's devices by `DeviceInfo::key`, with their contexts and the buffers
/// of the cases. A context is opened when it is asked for, so any reference into another one of the
/// same card ends with that call where the card is exclusive.
class OpenDevices {
 public:
  // Each member is declared before the members that refer to it, so that it is destroyed later.
  struct Context {
    explicit Context(std::unique_ptr<Device> opened);
    std::unique_ptr<Device> device;
    std::unique_ptr<MeasuringKernels> measuring_kernels;
    std::unique_ptr<Buffer> spacer;
    Buffers buffers;
  };

  /// `release` is given a device's key before its buffers are freed, and must let go of all that
  /// was made on the device.
  explicit OpenDevices(std::function<void(const std::string&)> release)
      : release_(std::move(release)) {}

  void add(const DeviceInfo& info) { infos_.try_emplace(info.key(), info); }
  void adopt(std::unique_ptr<Device> device);
  [[nodiscard]] const std::map<std::string, DeviceInfo>& infos() const { return infos_; }

  Context& context(const std::string& key);
  /// Gives any context on the device's card, and opens one only where there is none.
  Context& context_beside(const DeviceInfo& info);

  /// Frees all buffers. Later ones are each device's own.
  void free_buffers();
  /// Frees the buffers on GPUs, so that later ones lie elsewhere, and as the placement says.
  void place(const Placement& placement);
  /// Adds those of the plan's buffers that the device lacks, and gives all that it has.
  const Buffers& allocate(const std::string& key, const Plan& plan);
  /// Gives the reason why a buffer since the last `place` is not shared, though it should be.
  [[nodiscard]] const std::optional<std::string>& why_not_shared() const { return why_not_shared_; }

  /// These two keep track of which of the allocated buffers a reset has filled.
  void note_filled(const std::string& key, const Plan& plan);
  [[nodiscard]] bool are_filled(const std::string& key, const Plan& plan) const;

 private:
  void free_buffers_of(const std::string& key, Context& context);
  std::unique_ptr<Buffer> shared_buffer(Context& context, const std::string& name,
                                        std::size_t bytes);
  [[nodiscard]] const void* memory_of(const std::string& key, const std::string& name) const;

  std::function<void(const std::string&)> release_;
  std::map<std::string, DeviceInfo> infos_;
  /// The key is that of the device that allocated the memory, with the buffer's name and size.
  std::map<std::tuple<std::string, std::string, std::size_t>, std::unique_ptr<CardMemory>>
      card_memory_;
  std::map<const Buffer*, const CardMemory*> imported_;
  std::map<std::string, Context> contexts_;
  std::optional<Placement> placement_;
  std::optional<std::string> why_not_shared_;
  std::set<const void*> filled_;
  std::minstd_rand spacing_{std::random_device()()};
};

}  // namespace twinkern
