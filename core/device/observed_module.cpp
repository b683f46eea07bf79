#include "core/device/observed_module.hpp"

namespace twinkern {
namespace {

class ObservedKernel : public Kernel {
 public:
  ObservedKernel(std::unique_ptr<Kernel> kernel, ObservedLaunch launch,
                 const ObservedModule::LaunchObserver* const& observer)
      : kernel_(std::move(kernel)), launch_(std::move(launch)), observer_(observer) {}

  void enqueue() override {
    if (observer_ == nullptr) return kernel_->enqueue();
    (*observer_)(launch_, *kernel_);
  }
  void set_first(const Scalar& value) override { kernel_->set_first(value); }

 private:
  std::unique_ptr<Kernel> kernel_;
  ObservedLaunch launch_;
  const ObservedModule::LaunchObserver* const& observer_;
};

}  // namespace

void ObservedModule::observe(const LaunchObserver& observer, const std::function<void()>& work) {
  observer_ = &observer;
  const std::shared_ptr<void> until_return(nullptr, [this](void*) { observer_ = nullptr; });
  work();
}

std::vector<ObservedLaunch> ObservedModule::launches_of(const std::function<void()>& work) {
  std::vector<ObservedLaunch> launches;
  observe(
      [&](const ObservedLaunch& launch, Kernel& kernel) {
        launches.push_back(launch);
        kernel.enqueue();
      },
      work);
  return launches;
}

std::unique_ptr<Kernel> ObservedModule::bind(const Launch& launch) {
  std::uint64_t threads = 1;
  for (std::size_t axis = 0; axis < launch.grid.size(); ++axis)
    threads *= launch.grid.at(axis) * launch.block.at(axis);
  return std::make_unique<ObservedKernel>(ForwardingModule::bind(launch),
                                          ObservedLaunch{launch.kernel, threads}, observer_);
}

}  // namespace twinkern
