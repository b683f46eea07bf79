#pragma once

#include <map>
#include <memory>
#include <string>

#include "core/ceilings.hpp"
#include "core/sampler.hpp"
#include "core/workload.hpp"
#include "runner/built.hpp"

namespace twinkern {

/// What a worker holds: a device for each API, one problem, and the cases built for it.
/// It decides nothing; the run tells it each step.
class Workbench {
 public:
  explicit Workbench(const Catalogue& catalogue) : catalogue_(catalogue) {}

  /// Gives the device's free memory.
  std::uint64_t open(const DeviceInfo& info);
  Ceilings ceilings(const std::string& api);

  /// Drops all cases with their buffers, and makes the problem of `spec`'s group.
  void pose(const CaseSpec& spec);
  Built build(const CaseSpec& spec);
  std::optional<Check> verify(const std::string& id);
  void reset(const std::string& id);
  Sampler& sampler(const std::string& id) { return *cases_.at(id).sampler; }

 private:
  // Members are declared before whatever refers to them.
  struct Station {
    std::unique_ptr<Device> device;
    std::unique_ptr<Instruments> instruments;
    std::unique_ptr<Compiler> listing_compiler;
    Buffers buffers;
  };
  struct Case {
    Device* device = nullptr;
    std::unique_ptr<Module> module;
    std::unique_ptr<Instance> instance;
    std::unique_ptr<Sampler> sampler;
  };

  const Catalogue& catalogue_;
  std::map<std::string, Station> stations_;
  std::string group_;
  std::unique_ptr<Problem> problem_;
  std::map<std::string, Case> cases_;
};

}  // namespace twinkern
