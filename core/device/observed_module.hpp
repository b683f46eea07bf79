#pragma once

#include "core/device/forwarding_module.hpp"

namespace twinkern {

struct ObservedLaunch {
  std::string kernel;
  std::uint64_t threads = 0;  ///< The threads are those of the whole grid.
};

/// An ObservedModule lets a function stand between a workload and each launch of its kernels.
class ObservedModule : public ForwardingModule {
 public:
  /// The observer must enqueue the kernel that it is given.
  using LaunchObserver = std::function<void(const ObservedLaunch&, Kernel&)>;

  using ForwardingModule::ForwardingModule;

  /// Gives the observer each launch that `work` makes.
  void observe(const LaunchObserver& observer, const std::function<void()>& work);
  /// Runs `work`, and gives its launches in their order.
  std::vector<ObservedLaunch> launches_of(const std::function<void()>& work);

  std::unique_ptr<Kernel> bind(const Launch& launch) override;

 private:
  const LaunchObserver* observer_ = nullptr;
};

}  // namespace twinkern
