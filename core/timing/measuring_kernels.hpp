#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <random>

#include "core/device/device.hpp"
#include "core/workload/case_spec.hpp"

namespace twinkern {

/// One thread of `tk_fma_f32` or `tk_fma_f64` does this many in each turn of its loop.
inline constexpr int multiply_adds_a_turn = 64;

/// `tk_stamp` needs a buffer of this size.
inline constexpr std::size_t stamps_bytes = 6 * sizeof(std::uint64_t);

/// A step of the clock that is this much longer than usual is another program's turn. Readings lie
/// a tick apart, and a switch to another context takes ten times this.
inline constexpr std::uint64_t interruption_ns = 20000;

/// A Watch is what a kernel saw that did nothing but read the clock.
struct Watch {
  double watched_s = 0;
  double lost_s = 0;     ///< For this long, the card worked for another program.
  double clock_mhz = 0;  ///< The SM clock is 0 where the watch was interrupted.

  /// A loss that is too small to move a verdict does not count.
  [[nodiscard]] bool is_interrupted() const { return lost_s > 0.0025 * watched_s; }
};

/// A device's measuring kernels are the gate, the clock stamps, the watch and the cache flush. They
/// are built, and launched once, on first use, because loading code behind a gate can deadlock.
class MeasuringKernels {
 public:
  /// `own_processes` counts the ranks of this run, which are no other program.
  explicit MeasuringKernels(Device& device, int own_processes = 1)
      : device_(device), own_processes_(own_processes) {}
  virtual ~MeasuringKernels() = default;

  Device& device() { return device_; }
  Module& module();

  struct Gated {
    double enqueue_s = 0;  ///< The host took this long to enqueue everything.
    /// The work has no time where the gate opened before the host had enqueued everything.
    std::optional<double> work_s{};
    /// The mean SM clock during the work is 0 where the stamps ran on different multiprocessors.
    double clock_mhz = 0;
  };
  /// Holds the queue for `hold_s` and enqueues `lead_in`, a stamp, `work` and a stamp behind it.
  /// The time includes `stamp_cost_s`. The first stamp falls at a random place within a tick, so
  /// that the mean of many times is finer than the clock.
  virtual Gated time_gated(double hold_s, const std::function<void()>& lead_in,
                           const std::function<void()>& work);
  /// Enqueues a kernel that does nothing of note, where the device has a clock. The first kernel
  /// after another context's waits for the card to switch, about 90 us on an H100.
  void wake();
  /// Keeps the card for about `seconds`. The device must have a clock.
  Watch watch(double seconds);
  /// Throws Unsupported beside a program that never rests. The best or the median of a few short
  /// samples needs no more than this, since it escapes a program that works now and then.
  void require_quiet_spell();
  /// Gives the time between two stamps that have no work between them.
  double stamp_cost_s();
  /// Gives a kernel that leaves the clock's reading in that word of the buffer, and overwrites the
  /// `stamps_bytes` from there.
  std::unique_ptr<Kernel> bind_stamp(Buffer& stamps, std::size_t word);
  /// Gives the step in which the timer's readings rise, which is 0 for the host's clock.
  double tick_s(Timer timer);

  /// Gives a kernel that evicts everything else from the last-level cache.
  Kernel& cache_flush();

 private:
  /// Gives the module of the gate and the stamps. It falls back on built-in PTX, so it needs no
  /// compiler.
  Module& clock();
  void prepare_stamps();
  /// Gives the gate's argument for a hold of about `hold_s`.
  std::uint64_t dithered_hold_ns(double hold_s);

  Device& device_;
  int own_processes_;
  std::unique_ptr<Module> module_;
  std::unique_ptr<Module> plain_clock_;
  std::unique_ptr<Buffer> stamps_;
  std::unique_ptr<Kernel> first_stamp_;
  std::unique_ptr<Kernel> second_stamp_;
  std::optional<double> stamp_cost_s_;
  std::uint64_t tick_ns_ = 0;
  std::minstd_rand dither_{std::random_device()()};
  std::unique_ptr<Buffer> flush_buffer_;
  std::unique_ptr<Kernel> flush_;
};

/// Gives the size of the device memory that `cache_flush` takes.
std::uint64_t cache_flush_bytes(const DeviceInfo& device);

/// TWINKERN_ROUGH lets several runs share a GPU where only their verification matters. Other
/// programs are then not watched for, and fewer contexts are made, since a driver makes one at a
/// time.
bool takes_rough_times();

}  // namespace twinkern
