#pragma once

#include "core/device/device.hpp"

namespace twinkern {

struct ObservedLaunch {
  std::string kernel;
  std::uint64_t threads = 0;  ///< The threads are those of the whole grid.
};

/// An ObservedModule lets a function stand between a workload and each launch of its kernels.
class ObservedModule : public Module {
 public:
  /// The observer must enqueue the kernel that it is given.
  using LaunchObserver = std::function<void(const ObservedLaunch&, Kernel&)>;

  explicit ObservedModule(std::unique_ptr<Module> module) : module_(std::move(module)) {}

  /// Gives the observer each launch that `work` makes.
  void observe(const LaunchObserver& observer, const std::function<void()>& work);
  /// Runs `work`, and gives its launches in their order.
  std::vector<ObservedLaunch> launches_of(const std::function<void()>& work);

  std::unique_ptr<Kernel> bind(const Launch& launch) override;
  Algebra& algebra() override { return module_->algebra(); }
  Device& device() override { return module_->device(); }
  std::unique_ptr<Buffer> variable(const std::string& name) override {
    return module_->variable(name);
  }
  std::optional<LoadedKernel> usage(const std::string& kernel, std::uint64_t threads,
                                    std::uint64_t shared_bytes) override {
    return module_->usage(kernel, threads, shared_bytes);
  }
  std::optional<std::string> cubin() override { return module_->cubin(); }

 private:
  std::unique_ptr<Module> module_;
  const LaunchObserver* observer_ = nullptr;
};

}  // namespace twinkern
