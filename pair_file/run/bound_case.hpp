#pragma once

#include <set>

#include "pair_file/run/binding.hpp"
#include "pair_file/run/output.hpp"

namespace twinkern::pair {

/// Images hold what buffers start with, by `Slot::key`. The cases of a group share them.
using Images = std::map<std::string, std::shared_ptr<const Array>>;

/// A Variation says how a run differs from the one that is timed.
struct Variation {
  std::optional<Disturbance> disturbance{};
  std::optional<Rounding> rounding{};
  std::size_t steps = SIZE_MAX;  ///< The run stops after so many launches.
  bool skips_launches = false;   ///< Only the copies and the fills run.
};

/// A BoundCase is one case of a pair file, with its kernels bound to its buffers on a device.
class BoundCase {
 public:
  BoundCase(Layout layout, std::uint64_t seed, Images& images, Module& module,
            const Buffers& buffers);
  BoundCase(const BoundCase&) = delete;
  BoundCase& operator=(const BoundCase&) = delete;
  ~BoundCase() = default;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  void offer_rounding(RoundingLoader load) { load_rounding_ = std::move(load); }
  void offer_reloading(Reloader reload) { reload_ = std::move(reload); }
  /// Lets go of all that belongs to the device. The next `reset` or `run` reloads the case.
  void release();

  /// Writes every buffer, with its guard zones, and every variable.
  void reset();
  void write_anew(const std::set<std::string>& names);
  /// Enqueues the steps without waiting for the device. A loop with `until` makes as many passes as
  /// in the latest `run_to_end`, which the first call stands for.
  void enqueue();
  /// Runs the steps, and reads the flag of a loop with `until` after each pass.
  void run_to_end();

  /// Writes the inputs anew and launches. Gives false where the device cannot round as the
  /// variation asks.
  bool run(const Variation& variation);
  /// `read_outputs` and `read_values` read what the latest `run` left.
  Outputs read_outputs();
  std::shared_ptr<const Array> read_values(const Slot& slot);
  /// Later runs need not copy the buffers that a whole run has left unwritten to their images.
  void note_unwritten(const Outputs& outputs);
  /// Gives a failed verification where a guard zone has changed.
  std::optional<Verification> find_overrun();

 private:
  struct Rounded {
    std::unique_ptr<Module> module{};
    std::unique_ptr<Binding> binding{};
  };

  void bind_usual(Module& module, const Buffers& buffers);
  Binding* binding_for(Rounding rounding);
  void write_inputs(Binding& binding, const std::optional<Disturbance>& disturbance);
  const std::shared_ptr<const Array>& image(const Slot& slot);
  const std::vector<std::byte>& guard_before(const Slot& slot);
  /// Gives the slot whose memory the latest run has left behind the name of `named`.
  [[nodiscard]] const Slot& slot_behind(const Slot& named) const;
  Array read_memory(const Slot& slot);

  Layout layout_;
  std::uint64_t seed_;
  Images& images_;
  /// Each slot's whole buffer includes the guard zone before it. A variable has null.
  std::vector<Buffer*> wholes_;
  std::unique_ptr<Binding> usual_;
  RoundingLoader load_rounding_;
  Reloader reload_;
  std::map<Rounding, Rounded> rounded_;
  Binding* latest_ = nullptr;
  std::size_t steps_run_ = SIZE_MAX;  ///< The latest run stopped after so many steps.
  std::set<const Arg*> unwritten_;
  bool knows_passes_ = false;
};

}  // namespace twinkern::pair
