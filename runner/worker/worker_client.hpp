#pragma once

#include <functional>
#include <map>
#include <memory>

#include "core/system/host.hpp"
#include "runner/worker/protocol.hpp"
#include "runner/worker/sample_source.hpp"
#include "runner/worker/worker_process.hpp"

namespace twinkern {

/// The parent sends requests to its worker through a WorkerClient. A call throws what the worker
/// threw, or WorkerFault. After a WorkerFault the next call starts a new worker, which holds no
/// problem and no case. A request with a method of its own here must be sent by that method.
class WorkerClient : public SampleSource {
 public:
  /// `waiting` is called a few times a second during a long request.
  std::function<void()> waiting = [] {};

  /// Sends a request that does not count toward a case's timeout.
  template <class R>
  typename R::Reply ask(R request) {
    static_assert(R::deadline == protocol::Deadline::set_up ||
                  R::deadline == protocol::Deadline::set_up_with_tools);
    return reply_to<R>(exchange(std::move(request), set_up_timeout_s));
  }

  /// Sends a request about this case, within the case's timeout. It fills in the request's `spec`
  /// or `id`.
  template <class R>
  typename R::Reply ask(const CaseSpec& spec, R request) {
    static_assert(R::deadline == protocol::Deadline::case_timeout ||
                  R::deadline == protocol::Deadline::comparison);
    if constexpr (std::derived_from<R, protocol::ForCase>) {
      request.spec = spec;
    } else {
      request.id = spec.id;
    }
    return reply_to<R>(exchange_for_case(spec, std::move(request)));
  }

  /// Returns the number of ranks on this node. MPI starts only once, so every call after the loss
  /// of this worker throws Unsupported.
  int start_ranks(int ranks);
  /// Opens the device unless this worker already has, and returns the bytes that were free then.
  std::uint64_t open(const DeviceInfo& device);
  /// Opens the device and measures its ceilings.
  Ceilings ceilings(const DeviceInfo& device);
  /// Sends SetProblem, and gives every case its whole timeout again.
  void set_problem(const CaseSpec& spec);
  /// Finds a kernel that hangs within the case's own timeout. The time of this run sets how much
  /// longer a comparison may take.
  void run_once(const CaseSpec& spec);
  /// Ends the worker, so that the next call starts a new one. It must not have started ranks.
  void end_worker() { process_.reset(); }
  [[nodiscard]] bool has_started_ranks() const { return has_started_ranks_; }
  /// Gives how long the worker took to make the problem that it holds.
  [[nodiscard]] double problem_s() const { return problem_s_; }
  /// Gives the case its whole timeout again.
  void forget_time(const CaseSpec& spec) { spent_s_[spec.id] = 0; }

  std::size_t warm_up(const CaseSpec& spec) override { return ask(spec, protocol::WarmUp{}); }
  Sample sample(const CaseSpec& spec, Timer timer, std::size_t iterations) override {
    return ask(spec, protocol::TakeSample{{}, timer, iterations});
  }
  void place(const Placement& placement) override { ask(protocol::Place{{}, placement}); }
  std::optional<std::string> make_ready(const CaseSpec& spec, Timer timer) override {
    return ask(spec, protocol::MakeReady{{}, timer});
  }
  Watch watch(const DeviceInfo& device, double seconds) override {
    return ask(protocol::WatchCard{{{}, device}, seconds});
  }
  bool is_bus_busy(const DeviceInfo& device) override {
    return ask(protocol::WatchBus{{{}, device}});
  }
  Strings other_programs(const DeviceInfo& device) override {
    return ask(protocol::ListOtherPrograms{{{}, device}});
  }
  void rest(double seconds) override;
  [[nodiscard]] double spent_s(const CaseSpec& spec) const override { return spent_s_.at(spec.id); }
  [[nodiscard]] double now_s() const override { return since_start_.elapsed_s(); }

 private:
  static constexpr double set_up_timeout_s = 600;

  template <class R>
  static typename R::Reply reply_to([[maybe_unused]] const Json& reply) {
    if constexpr (!std::is_void_v<typename R::Reply>) return decode<typename R::Reply>(reply);
  }
  Json exchange(const protocol::Request& request, double timeout_s);
  Json exchange_for_case(const CaseSpec& spec, const protocol::Request& request);
  Json exchange_comparison(const CaseSpec& spec, const protocol::Request& request);
  void start_process_if_needed();

  std::unique_ptr<WorkerProcess> process_;
  Stopwatch since_start_;
  bool has_started_ranks_ = false;
  /// This map has an entry for each open device, by `DeviceInfo::key`.
  std::map<std::string, std::uint64_t> free_bytes_;
  std::map<std::string, double> spent_s_;
  std::string problem_group_;
  double problem_s_ = 0;
  double longest_run_s_ = 0;  ///< This is the longest `run_once` since `set_problem`.
};

}  // namespace twinkern
