#include "backends/emulator/block.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <boost/context/fiber.hpp>
#include <boost/context/protected_fixedsize_stack.hpp>
#include <cstdint>
#include <span>
#include <stdexcept>
#include <vector>

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

namespace twinkern::emulator {
namespace {

namespace context = boost::context;

/// Mapping a stack takes far longer than a typical thread, so stacks are used again.
class StackPool {
 public:
  StackPool() = default;
  StackPool(const StackPool&) = delete;
  StackPool& operator=(const StackPool&) = delete;
  ~StackPool() {
    for (context::stack_context& stack : spare_) {
#ifdef __SANITIZE_ADDRESS__
      // A fiber ends without returning, so ASan's marks on its stack would outlive the mapping.
      ASAN_UNPOISON_MEMORY_REGION(static_cast<char*>(stack.sp) - stack.size, stack.size);
#endif
      source_.deallocate(stack);
    }
  }

  struct Allocator {
    StackPool* pool;
    [[nodiscard]] context::stack_context allocate() const {
      if (pool->spare_.empty()) return pool->source_.allocate();
      const context::stack_context stack = pool->spare_.back();
      pool->spare_.pop_back();
      return stack;
    }
    void deallocate(const context::stack_context& stack) const { pool->spare_.push_back(stack); }
  };

 private:
  context::protected_fixedsize_stack source_{std::size_t{256} * 1024};
  std::vector<context::stack_context> spare_;
};

enum class State : std::uint8_t { ended, waiting, released };

struct Slot : Thread {
  State state = State::ended;
  Scope scope = Scope::block;
  unsigned mask = 0;
  unsigned long long value = 0;
  Meeting* meeting = nullptr;
  context::fiber fiber;

  [[nodiscard]] bool waits_for(Scope wanted) const {
    return state == State::waiting && scope == wanted;
  }
};

/// One fiber runs thread after thread until a thread has to wait; only then is another fiber made.
/// A kernel with no barrier therefore costs one fiber a block.
class Scheduler {
 public:
  void run(const BlockLaunch& launch) {
    launch_ = launch;
    slots_.resize(std::size_t{launch.block_dim.x} * launch.block_dim.y * launch.block_dim.z);
    started_ = 0;
    waiting_ = 0;
    next_ = {0, 0, 0};
    while (started_ < slots_.size()) {
      resume({std::allocator_arg, StackPool::Allocator{&stacks_},
              [this](context::fiber&& scheduler) { return start_threads(std::move(scheduler)); }});
    }
    while (waiting_ > 0) {
      if (!release_warps() && !release_barrier()) fail_deadlock();
      for (Slot& slot : slots_) {
        if (slot.state == State::released) resume(std::move(slot.fiber));
      }
    }
  }

  static Scheduler& of_this_thread() {
    thread_local Scheduler scheduler;
    return scheduler;
  }

 private:
  void resume(context::fiber fiber) {
    fiber = std::move(fiber).resume();
    if (fiber) suspended_->fiber = std::move(fiber);
  }

  context::fiber start_threads(context::fiber&& scheduler) {
    scheduler_ = std::move(scheduler);
    while (started_ < slots_.size()) {
      Slot& slot = slots_[started_];
      static_cast<Thread&>(slot) = {next_,
                                    launch_.block,
                                    launch_.block_dim,
                                    launch_.grid_dim,
                                    static_cast<unsigned>(started_++ % warp_lanes),
                                    meet};
      if (++next_.x == launch_.block_dim.x) next_ = {0, next_.y + 1, next_.z};
      if (next_.y == launch_.block_dim.y) next_ = {0, 0, next_.z + 1};
      launch_.kernel->run(slot, launch_.arguments);
      slot.state = State::ended;
    }
    return std::move(scheduler_);
  }

  static void meet(Thread& thread, Scope scope, unsigned mask, unsigned long long value,
                   Meeting& out) {
    Scheduler& self = of_this_thread();
    auto& slot = static_cast<Slot&>(thread);
    slot.state = State::waiting;
    slot.scope = scope;
    slot.mask = mask;
    slot.value = value;
    slot.meeting = &out;
    self.suspended_ = &slot;
    ++self.waiting_;
    context::fiber scheduler = std::move(self.scheduler_).resume();
    self.scheduler_ = std::move(scheduler);
    --self.waiting_;
  }

  /// Releases the lanes that wait with `leader`'s scope and mask, if every lane of the mask has
  /// arrived or ended. Returns whether it released them.
  static bool release_lanes(std::span<Slot> warp, const Slot& leader) {
    Meeting meeting{};
    for (const Slot& slot : warp) {
      const unsigned bit = 1U << slot.lane;
      if (slot.waits_for(leader.scope) && slot.mask == leader.mask) {
        meeting.members |= bit;
        meeting.votes |= slot.value != 0 ? bit : 0;
        meeting.values[slot.lane] = slot.value;
      } else if ((leader.mask & bit) != 0 && slot.state != State::ended) {
        return false;
      }
    }
    if (leader.scope == Scope::warp && (meeting.members & ~leader.mask) != 0) return false;
    for (Slot& slot : warp) {
      if ((meeting.members >> slot.lane & 1U) == 0) continue;
      *slot.meeting = meeting;
      slot.state = State::released;
    }
    return true;
  }

  bool release_warps() {
    bool released = false;
    for (std::size_t first = 0; first < slots_.size(); first += warp_lanes) {
      const auto warp = std::span(slots_).subspan(
          first, std::min<std::size_t>(warp_lanes, slots_.size() - first));
      for (const Slot& slot : warp) {
        if (slot.waits_for(Scope::warp) || slot.waits_for(Scope::active)) {
          released = release_lanes(warp, slot) || released;
        }
      }
    }
    return released;
  }

  bool release_barrier() {
    unsigned members = 0;
    unsigned votes = 0;
    for (const Slot& slot : slots_) {
      if (!slot.waits_for(Scope::block)) continue;
      ++members;
      votes += slot.value != 0 ? 1 : 0;
    }
    if (members != waiting_) return false;
    for (Slot& slot : slots_) {
      if (slot.state != State::waiting) continue;
      slot.meeting->members = members;
      slot.meeting->votes = votes;
      slot.state = State::released;
    }
    return true;
  }

  [[noreturn]] void fail_deadlock() {
    const Slot& stuck =
        *std::ranges::find_if(slots_, [](const Slot& slot) { return slot.waits_for(Scope::warp); });
    const std::string message = fmt::format(
        "deadlock: thread ({}, {}, {}) of block ({}, {}, {}) waits in a warp function with mask "
        "{:#010x}, and the lanes that call it are not those of the mask",
        stuck.thread.x, stuck.thread.y, stuck.thread.z, stuck.block.x, stuck.block.y, stuck.block.z,
        stuck.mask);
    slots_.clear();
    throw std::runtime_error(message);
  }

  StackPool stacks_;
  BlockLaunch launch_{};
  std::vector<Slot> slots_;
  std::size_t started_ = 0;
  std::size_t waiting_ = 0;
  Index next_{};
  Slot* suspended_ = nullptr;
  context::fiber scheduler_;
};

}  // namespace

void run_block(const BlockLaunch& launch) { Scheduler::of_this_thread().run(launch); }

}  // namespace twinkern::emulator
