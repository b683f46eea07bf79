#include "record/capture/recorder.hpp"

#include <algorithm>
#include <cerrno>
#include <random>
#include <utility>

namespace twinkern::record {
namespace {

using Choice = Selection::Choice;

/// Equal contents take no room, but reading them takes time. So the limit of size bounds that too.
constexpr std::uint64_t reads_for_each_stored_byte = 8;

constexpr const char* past_limit =
    "its data would take the recording past its limit of size; raise --limit, or choose with "
    "--kernel and --launch";

std::vector<Id> allocations_of(const Launch& launch) {
  std::vector<Id> allocations;
  for (const Argument& argument : launch.arguments) {
    for (const Pointer& pointer : argument.pointers) {
      if (std::ranges::count(allocations, pointer.place.allocation) == 0)
        allocations.push_back(pointer.place.allocation);
    }
  }
  return allocations;
}

}  // namespace

bool Recorder::is_wanted() { return !lines_of_variable(file_variable).empty(); }

// Process numbers repeat between containers and over time, so a stream has a random number.
Recorder::Recorder(Api api, DeviceAccess& device)
    : device_(device),
      file_(std::getenv(file_variable),  // NOLINT(concurrency-mt-unsafe): it is only read
            std::random_device()() | 1U) {
  file_.write(Process{api, program_invocation_short_name});
}

Id Recorder::add_code(const Code& code) {
  file_.write(code);
  has_image_.push_back(code.image.bytes > 0);
  return has_image_.size();
}

Id Recorder::add_kernel(const Kernel& kernel) {
  file_.write(kernel);
  kernels_.push_back({kernel.code, selection_.takes_kernel(kernel.name)
                                       ? &launches_by_name_[kernel.name]
                                       : nullptr});
  return kernels_.size();
}

Id Recorder::add_allocation(const Allocation& allocation, bool is_set, bool is_hosts) {
  file_.write(allocation);
  const bool is_shared = is_hosts || allocation.kind == MemoryKind::shared;
  memories_.push_back({allocation.bytes, is_shared, is_set || is_shared});
  known_or_unset_.insert(memories_.size());
  return memories_.size();
}

void Recorder::note(const std::string& text) {
  if (notes_.insert(text).second) file_.write(Note{text});
}

/// Gives "" where the content is stored, and else why it is not.
std::string Recorder::store_content(Id allocation, Moment moment) {
  Memory& state = memory(allocation);
  Content content{allocation, moment};
  while (content.data.bytes < state.bytes) {
    chunk_.resize(std::min<std::uint64_t>(chunk_bytes, state.bytes - content.data.bytes));
    if (file_.file_bytes() + chunk_.size() > selection_.limit_bytes() ||
        read_bytes_ / reads_for_each_stored_byte > selection_.limit_bytes())
      return past_limit;
    if (!device_.read(allocation, content.data.bytes, chunk_))
      return "its memory could not be read";
    if (moment == Moment::before && content.data.bytes == 0)
      state.holds_pointers = device_.holds_pointers(chunk_);
    file_.append(content.data, chunk_);
    read_bytes_ += chunk_.size();
  }
  if (latest_ == Choice::in_sequence) selection_.spend(state.bytes);
  file_.write(content);
  return {};
}

/// Gives "" where the contents of all are known afterwards, and else why they are not.
std::string Recorder::store_inputs(const std::vector<Id>& allocations) {
  std::vector<Id> unknown;
  for (const Id id : allocations) {
    if (memory(id).is_known && !memory(id).is_shared) continue;
    if (memory(id).bytes > selection_.limit_bytes()) return past_limit;
    unknown.push_back(id);
  }
  if (unknown.empty()) return {};
  std::string obstacle = device_.wait();
  for (auto id = unknown.begin(); id != unknown.end() && obstacle.empty(); ++id) {
    obstacle = store_content(*id, memory(*id).is_set ? Moment::before : Moment::unset);
    memory(*id).is_known = obstacle.empty();
    known_or_unset_.insert(*id);
  }
  return obstacle;
}

void Recorder::store_outputs_of(const std::vector<Id>& allocations) {
  std::vector<Id> changed;
  for (const Id id : allocations) {
    if (pending_.erase(id) > 0) changed.push_back(id);
  }
  if (changed.empty()) return;
  std::string obstacle = device_.wait();
  for (auto id = changed.begin(); id != changed.end() && obstacle.empty(); ++id)
    obstacle = store_content(*id, Moment::after);
  if (!obstacle.empty()) note("The outputs of a launch are not stored, since " + obstacle + '.');
}

void Recorder::store_outputs() { store_outputs_of({pending_.begin(), pending_.end()}); }

void Recorder::store_image(Id code) {
  if (code == 0 || has_image_.at(code - 1)) return;
  has_image_[code - 1] = true;
  file_.write(CodeImage{code, file_.store(device_.image_of(code))});
}

/// Something that is not stored is about to change the allocation.
void Recorder::forget(Id allocation) {
  memory(allocation).is_known = false;
  memory(allocation).is_set = true;
}

void Recorder::before_release(Id allocation) { store_outputs_of({allocation}); }

void Recorder::before_transfer(Transfer transfer) {
  const Id from = transfer.from.allocation;
  const Id to = transfer.to.allocation;
  const bool is_whole = transfer.direction == Direction::on_device && transfer.is_plain &&
                        from != 0 && to != 0 && from != to && transfer.bytes == memory(to).bytes &&
                        transfer.bytes == memory(from).bytes && !memory(to).is_shared;
  // A copy of what stored launches have made belongs to their sequence.
  transfer.is_stored = is_whole && latest_ != Choice::no && memory(from).is_known &&
                       !memory(from).is_shared && store_inputs({to}).empty();
  if (transfer.is_stored) {
    pending_.insert(to);
    memory(to).is_set = true;
  } else {
    store_outputs_of({from, to});
    if (to != 0) forget(to);
  }
  file_.write(transfer);
}

void Recorder::before_unseen_change(Id allocation) {
  pending_.erase(allocation);
  forget(allocation);
}

void Recorder::before_unknown_work() {
  store_outputs();
  for (const Id id : std::exchange(known_or_unset_, {})) forget(id);
}

Id Recorder::before_launch(Launch launch, std::uintptr_t queue) {
  const KernelState& kernel = kernels_.at(launch.kernel - 1);
  launch.queue = queues_.try_emplace(queue, queues_.size() + 1).first->second;
  const std::vector<Id> allocations = allocations_of(launch);
  const Choice choice =
      kernel.launches == nullptr ? Choice::no : selection_.choose(++*kernel.launches);
  latest_count_ = kernel.launches;
  const auto holds_pointers = [&](Id id) { return memory(id).holds_pointers; };
  if (choice != Choice::no && launch.obstacle.empty()) {
    latest_ = choice;
    store_image(kernel.code);
    launch.obstacle = store_inputs(allocations);
    if (launch.obstacle.empty() && std::ranges::any_of(allocations, holds_pointers))
      launch.obstacle = "one of its buffers holds addresses of device memory";
    launch.is_stored = launch.obstacle.empty();
  }
  if (launch.is_stored) {
    pending_.insert(allocations.begin(), allocations.end());
    for (const Id id : allocations) memory(id).is_set = true;
  } else {
    latest_ = Choice::no;
    store_outputs();
    for (const Id id : allocations) forget(id);
    if (std::ranges::any_of(allocations, holds_pointers)) before_unknown_work();
  }
  file_.write(std::move(launch));
  return ++launches_;
}

void Recorder::after_launch(bool is_refused) {
  // A program may try blocks until one is taken, and --launch counts only what ran.
  if (is_refused && latest_count_ != nullptr) --*latest_count_;
  if (is_refused) return file_.write(Outcome{launches_, true});
  if (latest_ == Choice::with_outputs) return store_outputs();
  // The host may read or write shared memory as soon as the launch has ended.
  std::vector<Id> shared;
  std::ranges::copy_if(pending_, std::back_inserter(shared),
                       [&](Id id) { return memory(id).is_shared; });
  store_outputs_of(shared);
}

void Recorder::add_time(Id launch, std::uint64_t nanoseconds) {
  file_.write_later(Outcome{launch, false, nanoseconds});
}

}  // namespace twinkern::record
