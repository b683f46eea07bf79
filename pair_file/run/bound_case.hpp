#pragma once

#include <set>

#include "pair_file/run/disturbance.hpp"
#include "pair_file/run/output.hpp"

namespace twinkern::pair {

/// Images hold what buffers start with, by `Slot::key`. The cases of a group share them.
using Images = std::map<std::string, std::shared_ptr<const Array>>;

/// A Variation says how a run differs from the one that is timed.
struct Variation {
  std::optional<Disturbance> disturbance{};
  std::optional<Rounding> rounding{};
  std::size_t steps = SIZE_MAX;  ///< The run stops after so many launches.
};

/// A BoundCase is one case of a pair file, with its kernels bound to its buffers on a device.
class BoundCase {
 public:
  BoundCase(Layout layout, std::uint64_t seed, Images& images, Module& module,
            const Buffers& buffers);

  [[nodiscard]] const Layout& layout() const { return layout_; }
  void offer_rounding(RoundingLoader load) { load_rounding_ = std::move(load); }
  void offer_reloading(Reloader reload) { reload_ = std::move(reload); }
  /// Lets go of all that belongs to the device. The next `reset` or `run` reloads the case.
  void release();

  /// Writes every buffer, with its guard zones, and every variable.
  void reset();
  void write_anew(const std::set<std::string>& names);
  void enqueue();

  /// Writes the inputs anew and launches. Gives false where the device cannot round as the
  /// variation asks.
  bool run(const Variation& variation);
  /// `read_outputs` and `read_values` read what the latest `run` left.
  Outputs read_outputs();
  std::shared_ptr<const Array> read_values(const Arg& arg);
  /// Gives a failed verification where a guard zone has changed.
  std::optional<Verification> find_overrun();

 private:
  /// A module has variables of its own, so each has its own list of buffers.
  struct Binding {
    std::unique_ptr<Module> owned{};
    Module* module = nullptr;
    std::map<std::string, std::unique_ptr<Buffer>> variables{};
    std::vector<Buffer*> buffers{};  ///< The buffers are indexed by slot.
    std::vector<std::unique_ptr<Kernel>> kernels{};
  };

  void bind_usual(Module& module, const Buffers& buffers);
  void bind(Binding& binding);
  std::unique_ptr<Kernel> bind_step(const Binding& binding, Step step,
                                    const std::optional<Disturbance>& disturbance);
  Binding* binding_for(Rounding rounding);
  void write_inputs(const Binding& binding, const std::optional<Disturbance>& disturbance);
  const std::shared_ptr<const Array>& image(std::size_t index);
  const std::vector<std::byte>& guard_before(std::size_t index);
  Output read_output(std::size_t index);

  Layout layout_;
  std::uint64_t seed_;
  Images& images_;
  /// Each slot's whole buffer includes the guard zone before it. A variable has null.
  std::vector<Buffer*> wholes_;
  /// Each slot's part is what lies after the guard zone before it, or null where there is no such
  /// zone.
  std::vector<std::unique_ptr<Buffer>> parts_;
  Binding usual_;
  RoundingLoader load_rounding_;
  Reloader reload_;
  std::map<Rounding, std::optional<Binding>> rounded_;
  const Binding* latest_ = &usual_;
};

}  // namespace twinkern::pair
