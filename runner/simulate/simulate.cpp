#include "runner/simulate/simulate.hpp"

#include <fmt/core.h>

#include <utility>

#include "backends/window.hpp"
#include "core/system/host.hpp"
#include "pictures/pictures.hpp"
#include "runner/mpi/launcher.hpp"
#include "runner/simulate/frame_folder.hpp"
#include "runner/simulate/simulation.hpp"
#include "runner/worker/interrupt.hpp"

namespace twinkern {

namespace {

constexpr std::int64_t saved_frames = 24;
constexpr std::int64_t live_frames = 600;

std::unique_ptr<Window> window_for(const SimulateJob& job) {
  try {
    return job.is_live ? open_window() : nullptr;
  } catch (const Unsupported& error) {
    throw InputError(
        fmt::format("--live: {}. Without --live, `twinkern simulate {} -o DIR` writes PNG frames",
                    error.what(), job.request.workload));
  }
}

struct FrameTally {
  std::int64_t frames = 0;
  std::int64_t steps = 0;
  double device_s = 0;
  Stopwatch watch{};

  /// The GFLOP/s leave out the time of reading and drawing, which the frames/s include.
  [[nodiscard]] std::string rates(double step_flops) const {
    return fmt::format("{:.2f} frames/s, {:.2f} GFLOP/s",
                       static_cast<double>(frames) / watch.elapsed_s(),
                       steps == 0 ? 0 : static_cast<double>(steps) * step_flops / device_s * 1e-9);
  }
};

class FrameLoop {
 public:
  FrameLoop(const SimulateJob& job, const Catalogue& catalogue, Observer& observer)
      : job_(job), observer_(observer), window_(window_for(job)) {
    if (job.output || job.with_vtk || !job.is_live)
      folder_.emplace(output(), job.request.workload, job.with_vtk, job.replaces);
    simulation_ = std::make_unique<Simulation>(job.request, catalogue, job.is_mirrored);
  }

  void run() {
    const std::int64_t steps = job_.steps.value_or(simulation_->scene().usual_steps);
    const std::int64_t frames =
        std::min(job_.frames.value_or(folder_ ? saved_frames : live_frames), steps);
    const bool is_endless = !folder_ && !job_.steps;
    whole_ = recent_ = {};
    for (std::int64_t frame = 0; is_endless || frame <= frames; ++frame) {
      const std::int64_t more = frame * steps / frames - simulation_->steps_done();
      const double device_s = simulation_->advance(more);
      for (FrameTally* tally : {&whole_, &recent_})
        *tally = {tally->frames, tally->steps + more, tally->device_s + device_s, tally->watch};
      if (!present()) return;
      if (is_endless) continue;
      observer_.working({static_cast<std::size_t>(frame), static_cast<std::size_t>(frames),
                         std::nullopt, fmt::format("step {}", simulation_->steps_done())});
    }
  }

  [[nodiscard]] std::string summary() const {
    const DeviceInfo& device = simulation_->device();
    std::string text = fmt::format(
        "{}, verified, on {} ({})\n{} steps and {} frames in {}: {}\n", simulation_->spec().id,
        device.name, name_of(device.kind), whole_.steps, whole_.frames,
        format_seconds(whole_.watch.elapsed_s()), whole_.rates(simulation_->step_flops()));
    text += fmt::format("The pictures show {}.\n", simulation_->scene().legend);
    if (folder_) text += fmt::format("They are in {}.\n", output().string());
    if (job_.with_vtk)
      text += fmt::format("ParaView opens {}.pvd.\n", (output() / job_.request.workload).string());
    return text;
  }

 private:
  [[nodiscard]] Path output() const { return job_.output.value_or("frames"); }

  /// Returns false once the window is closed.
  bool present() {
    const Snapshot snapshot = simulation_->snapshot();
    const Image image = draw(snapshot, simulation_->scene().view);
    if (folder_) folder_->add(snapshot, image);
    ++whole_.frames;
    ++recent_.frames;
    if (!window_) return true;
    const bool is_due = recent_.watch.elapsed_s() > 0.5;
    if (recent_.steps > 0 && (is_due || rates_.empty()))
      rates_ = ", " + std::exchange(recent_, {}).rates(simulation_->step_flops());
    return window_->show(image,
                         fmt::format("twinkern {} in {}: step {}{}", job_.request.workload,
                                     api_title(simulation_->spec().api), whole_.steps, rates_));
  }

  const SimulateJob& job_;
  Observer& observer_;
  std::unique_ptr<Window> window_;
  std::optional<FrameFolder> folder_;
  std::unique_ptr<Simulation> simulation_;
  FrameTally whole_;
  FrameTally recent_;
  std::string rates_;
};

}  // namespace

SimulateOutcome simulate(const SimulateJob& job, const Catalogue& catalogue, Observer& observer) {
  require_one_rank("simulate");
  try {
    FrameLoop loop(job, catalogue, observer);
    catch_interrupts();
    try {
      loop.run();
    } catch (const Interrupted& interrupted) {
      observer.note("interrupted");
      return {loop.summary(), 128 + interrupted.signal};
    }
    return {loop.summary()};
  } catch (const SimulationFault& fault) {
    observer.note(fault.what());
    return {"", 1};
  }
}

}  // namespace twinkern
