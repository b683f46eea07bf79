#include "runner/worker/worker_client.hpp"

#include <fmt/core.h>

#include <thread>
#include <utility>

namespace twinkern {
namespace {

/// A comparison runs both sides again, and is given the time of this many runs on top of the case's
/// timeout.
constexpr double most_reruns = 200;

}  // namespace

void WorkerClient::start_process_if_needed() {
  if (process_ && process_->alive()) return;
  if (has_started_ranks_)
    throw Unsupported("an earlier case has ended the ranks; --resume runs this one");
  free_bytes_.clear();
  process_ = std::make_unique<WorkerProcess>();
}

Json WorkerClient::exchange(const protocol::Request& request, double timeout_s) {
  start_process_if_needed();
  protocol::Response response =
      protocol::parse_response(process_->exchange(to_line(request), timeout_s, waiting));
  if (!response.error) return std::move(response.reply);
  // Unlike a kill, the destructor leaves the worker time to stop the other ranks.
  if (response.ends_all_ranks) process_.reset();
  const std::string& message = response.error->message;
  switch (response.error->kind) {
    case protocol::ErrorKind::unsupported:
      throw Unsupported(message);
    case protocol::ErrorKind::compile:
      throw CompileError(message);
    case protocol::ErrorKind::input:
      throw InputError(message);
    case protocol::ErrorKind::machine:
      throw MachineFault(message);
    case protocol::ErrorKind::fault:
      break;
  }
  if (process_) process_->kill();
  throw WorkerFault(message);
}

Json WorkerClient::exchange_for_case(const CaseSpec& spec, const protocol::Request& request) {
  if (spec.pair && deadline_of(request) == protocol::Deadline::comparison)
    return exchange_comparison(spec, request);
  struct Meter {
    double& spent_s;
    Stopwatch watch{};
    ~Meter() { spent_s += watch.elapsed_s(); }
  };
  const Meter meter{spent_s_[spec.id]};
  try {
    return exchange(request, spec.timeout_s - meter.spent_s);
  } catch (const WorkerTimeout&) {
    throw WorkerFault(fmt::format("timed out after {:g} s (--timeout)", spec.timeout_s));
  }
}

Json WorkerClient::exchange_comparison(const CaseSpec& spec, const protocol::Request& request) {
  const double limit_s = spec.timeout_s + most_reruns * longest_run_s_;
  try {
    return exchange(request, limit_s);
  } catch (const WorkerTimeout&) {
    throw WorkerFault(
        fmt::format("timed out after {:.0f} s, while it was run again to be compared", limit_s));
  }
}

int WorkerClient::start_ranks(int ranks) {
  const int on_node = ask(protocol::StartRanks{{}, ranks});
  has_started_ranks_ = true;
  return on_node;
}

std::uint64_t WorkerClient::open(const DeviceInfo& device) {
  start_process_if_needed();
  if (!free_bytes_.contains(device.key())) {
    const std::uint64_t free = ask(protocol::OpenDevice{{{}, device}});
    free_bytes_[device.key()] = free;
  }
  return free_bytes_[device.key()];
}

Ceilings WorkerClient::ceilings(const DeviceInfo& device) {
  open(device);
  return ask(protocol::MeasureCeilings{{{}, device}});
}

void WorkerClient::set_problem(const CaseSpec& spec) {
  spent_s_.clear();
  longest_run_s_ = 0;
  const Stopwatch watch;
  exchange(protocol::SetProblem{{{}, spec}}, std::max(set_up_timeout_s, spec.timeout_s));
  if (std::exchange(problem_group_, spec.group) != spec.group) problem_s_ = watch.elapsed_s();
}

void WorkerClient::rest(double seconds) {
  std::this_thread::sleep_for(std::chrono::duration<double>(seconds));
}

void WorkerClient::run_once(const CaseSpec& spec) {
  const Stopwatch watch;
  ask(spec, protocol::RunOnce{});
  longest_run_s_ = std::max(longest_run_s_, watch.elapsed_s());
}

}  // namespace twinkern
