#include "emulator/bound_kernel.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cfenv>
#include <thread>

#include "core/system/host.hpp"
#include "core/util/errors.hpp"
#include "emulator/limits.hpp"
#include "emulator/run/block_runner.hpp"
#include "emulator/run/monitor.hpp"

namespace twinkern::emulator {
namespace {

/// A program that uses twinkern as a library may have set the host to flush subnormal numbers.
class DefaultArithmetic {
 public:
  DefaultArithmetic() {
    std::fegetenv(&before_);
    std::fesetenv(FE_DFL_ENV);
  }
  DefaultArithmetic(const DefaultArithmetic&) = delete;
  DefaultArithmetic& operator=(const DefaultArithmetic&) = delete;
  ~DefaultArithmetic() { std::fesetenv(&before_); }

 private:
  std::fenv_t before_{};
};

std::uint64_t volume_of(const Dim3& sides) { return sides[0] * sides[1] * sides[2]; }

void require_settings_fit(const KernelCode& code, const LaunchSettings& settings) {
  const std::string& name = code.kernel().name;
  require_kernel_block(name, settings.block, code.max_threads);
  if (code.required_block && *code.required_block != settings.block) {
    throw Unsupported(fmt::format("{} requires blocks of {}, and is given {}", name,
                                  format_dim(*code.required_block), format_dim(settings.block)));
  }
  if (settings.dynamic_shared_bytes > max_shared_bytes - code.static_shared_bytes) {
    throw Unsupported(fmt::format("{} needs {} bytes of shared memory, and a block has {}", name,
                                  settings.dynamic_shared_bytes + code.static_shared_bytes,
                                  max_shared_bytes));
  }
}

std::uint64_t blocks_that_a_card_holds(const LaunchState& launch) {
  const std::uint64_t shared = std::uint64_t{launch.code.static_shared_bytes} +
                               launch.dynamic_shared_bytes + reserved_shared_bytes;
  return multiprocessors *
         std::min({multiprocessor_blocks,
                   multiprocessor_threads / round_up(launch.block_threads(), warp_size),
                   (max_shared_bytes + reserved_shared_bytes) / shared});
}

/// The host's threads share a ParallelRun, which ends for all of them once none seems to move.
struct ParallelRun {
  BlockQueue& queue;
  const std::atomic<bool>& has_failed;
  std::atomic<int> moving_runners = 0;
  std::atomic<bool> has_stalled = false;

  /// A stalled runner goes on looking while another moves, since that one may come to wait for it
  /// in a loop that counts its turns and so never stalls.
  void advance_to_end(BlockRunner& runner) {
    bool is_moving = true;
    ++moving_runners;
    while (!has_failed && !has_stalled) {
      const Progress progress = runner.advance(queue);
      if (is_moving != (progress == Progress::moving)) {
        is_moving = !is_moving;
        moving_runners += is_moving ? 1 : -1;
      }
      if (progress == Progress::finished) return;
      if (is_moving) continue;
      if (moving_runners == 0) has_stalled = true;
      std::this_thread::yield();
    }
  }
};

/// Runners that have stalled take turns on one thread. Each may have waited for another, and only
/// here is it certain that none is still at work.
void finish_stalled_blocks(std::span<BlockRunner> runners, BlockQueue& queue) {
  const DefaultArithmetic arithmetic;
  // A warp may need this many passes to give each of its paths a look at what another block wrote.
  constexpr unsigned passes_of_deadlock = 2 * warp_size + 2;
  for (unsigned still_passes = 0; still_passes < passes_of_deadlock;) {
    bool is_moving = false;
    bool is_finished = true;
    for (BlockRunner& runner : runners) {
      const Progress progress = runner.advance(queue);
      is_moving = is_moving || progress == Progress::moving;
      is_finished = is_finished && progress == Progress::finished;
    }
    if (is_finished) return;
    still_passes = is_moving ? 0 : still_passes + 1;
  }
  std::vector<const Block*> blocks;
  for (const BlockRunner& runner : runners) runner.list_blocks(blocks);
  throw_deadlock(blocks);
}

}  // namespace

BoundKernel::BoundKernel(const KernelCode& code, const LaunchSettings& settings)
    : settings_(settings) {
  require_settings_fit(code, settings);
  state_ = std::make_unique<LaunchState>(code, settings.grid, settings.block);
  state_->dynamic_shared_bytes = settings.dynamic_shared_bytes;
  state_->monitor = settings.monitor;
  state_->max_yields = settings.max_yields;
  state_->parameters.resize(code.parameter_bytes);
  const std::uint32_t threads = state_->block_threads();
  for (auto& axis : state_->thread_index) axis.resize(round_up(threads, warp_size) / warp_size);
  for (std::uint32_t thread = 0; thread < threads; ++thread) {
    std::uint64_t rest = thread;
    for (std::size_t axis = 0; axis < 3; rest /= settings.block[axis++])
      state_->thread_index[axis][thread / warp_size][thread % warp_size] =
          rest % settings.block[axis];
  }
  const std::uint64_t blocks = volume_of(settings.grid);
  const std::uint64_t runners =
      settings.monitor != nullptr ? 1 : std::min<std::uint64_t>(settings.host_threads, blocks);
  for (std::uint64_t k = 0; k < std::max<std::uint64_t>(runners, 1); ++k)
    runners_.emplace_back(*state_);
  // Small launches use one host thread: on a busy machine, waiting for more takes milliseconds.
  constexpr std::uint64_t threads_worth_sharing = 8192;
  is_worth_sharing_ = blocks * threads >= threads_worth_sharing;
}

BoundKernel::~BoundKernel() = default;

const std::string& BoundKernel::printed() const { return state_->printed; }

void BoundKernel::launch(const void* const* arguments) {
  LaunchState& state = *state_;
  for (const Extent& parameter : state.code.kernel().parameters) {
    std::copy_n(static_cast<const std::byte*>(*arguments++), parameter.bytes,
                state.parameters.data() + parameter.offset);
  }
  ++state.number;
  state.has_failed = false;
  state.yields = 0;
  state.printed.clear();
  if (state.monitor != nullptr) state.monitor->begin_launch(state);
  const Stopwatch watch;
  try {
    if (state.block_threads() > 0) run_blocks();
  } catch (const KernelFault& fault) {
    if (state.monitor != nullptr) state.monitor->end_launch(state, &fault);
    throw;
  }
  if (state.monitor != nullptr) state.monitor->end_launch(state, nullptr);
  constexpr double seconds_worth_sharing = 2e-3;
  is_worth_sharing_ = is_worth_sharing_ || watch.elapsed_s() > seconds_worth_sharing;
}

void BoundKernel::run_blocks() {
  const std::span<BlockRunner> runners =
      std::span(runners_).first(is_worth_sharing_ ? runners_.size() : 1);
  const std::uint64_t blocks = volume_of(settings_.grid);
  BlockQueue queue{blocks, std::clamp<std::uint64_t>(blocks / runners.size() / 16, 1, 64),
                   blocks_that_a_card_holds(*state_), settings_.max_block_state_bytes,
                   runners.size()};
  std::exception_ptr failure;
  ParallelRun run{queue, state_->has_failed};
#pragma omp parallel for num_threads(runners.size()) if (runners.size() > 1)
  for (BlockRunner& runner : runners) {
    const DefaultArithmetic arithmetic;
    runner.reset();
    try {
      run.advance_to_end(runner);
    } catch (...) {
      if (!state_->has_failed.exchange(true)) failure = std::current_exception();
    }
  }
  if (failure) std::rethrow_exception(failure);
  if (run.has_stalled) finish_stalled_blocks(runners, queue);
}

}  // namespace twinkern::emulator
