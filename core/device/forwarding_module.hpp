#pragma once

#include "core/device/device.hpp"

namespace twinkern {

/// A ForwardingModule stands in front of another, for a subclass that steps in where kernels are
/// bound.
class ForwardingModule : public Module {
 public:
  explicit ForwardingModule(std::unique_ptr<Module> module) : module_(std::move(module)) {}

  std::unique_ptr<Kernel> bind(const Launch& launch) override { return module_->bind(launch); }
  Algebra& algebra() override { return module_->algebra(); }
  Device& device() override { return module_->device(); }
  std::unique_ptr<Buffer> variable(const std::string& name) override {
    return module_->variable(name);
  }
  std::unique_ptr<Buffer> image(const TextureLayout& layout) override {
    return module_->image(layout);
  }
  std::optional<LoadedKernel> usage(const std::string& kernel, std::uint64_t threads,
                                    std::uint64_t shared_bytes) override {
    return module_->usage(kernel, threads, shared_bytes);
  }
  std::optional<std::string> cubin() override { return module_->cubin(); }

 private:
  std::unique_ptr<Module> module_;
};

}  // namespace twinkern
