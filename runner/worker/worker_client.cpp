#include "runner/worker/worker_client.hpp"

#include <fmt/core.h>

#include "core/system/host.hpp"
#include "runner/worker/protocol.hpp"

namespace twinkern {
namespace {

/// For the steps that belong to no case.
constexpr double set_up_timeout_s = 600;
/// A comparison runs both sides again, which must not use up the time of a slow case.
constexpr double most_reruns = 200;

}  // namespace

WorkerProcess& WorkerClient::worker() {
  if (!worker_ || !worker_->alive()) {
    if (leads_) throw Unsupported("an earlier case has ended the ranks; --resume runs this one");
    free_bytes_.clear();
    worker_ = std::make_unique<WorkerProcess>();
  }
  return *worker_;
}

template <class Result, class Argument>
Result WorkerClient::call(const char* name, const Argument& argument, double timeout_s) {
  const Json request{{"call", name}, {"argument", encode(argument)}};
  const Json answer = Json::parse(worker().ask(dump_json(request), timeout_s, waiting));
  if (answer.contains("value")) {
    if constexpr (std::is_void_v<Result>) {
      return;
    } else {
      return decode<Result>(answer["value"]);
    }
  }
  const auto error = decode<std::string>(answer.at("error"));
  // A leader is left the time to dismiss the others.
  if (answer.value("ends_all", false)) worker_.reset();
  if (answer.at("kind") == "unsupported") throw Unsupported(error);
  if (answer.at("kind") == "compile") throw CompileError(error);
  if (answer.at("kind") == "input") throw InputError(error);
  if (answer.at("kind") == "machine") throw MachineFault(error);
  if (worker_) worker_->kill();
  throw WorkerFault(error);
}

template <class Result, class Argument>
Result WorkerClient::call_for(const CaseSpec& spec, const char* name, const Argument& argument) {
  struct Meter {
    double& spent_s;
    Stopwatch watch{};
    ~Meter() { spent_s += watch.elapsed_s(); }
  };
  const Meter meter{spent_s_[spec.id]};
  try {
    return call<Result>(name, argument, spec.timeout_s - meter.spent_s);
  } catch (const WorkerTimeout&) {
    throw WorkerFault(fmt::format("timed out after {:g} s (--timeout)", spec.timeout_s));
  }
}

template <class Result>
Result WorkerClient::call_comparing(const CaseSpec& spec, const char* name) {
  if (!spec.pair) return call_for<Result>(spec, name, spec.id);
  const double limit_s = spec.timeout_s + most_reruns * longest_run_s_;
  try {
    return call<Result>(name, spec.id, limit_s);
  } catch (const WorkerTimeout&) {
    throw WorkerFault(
        fmt::format("timed out after {:.0f} s, while it was run again to be compared", limit_s));
  }
}

int WorkerClient::lead(int ranks) {
  const int on_node = call<int>("lead", ranks, set_up_timeout_s);
  leads_ = true;
  return on_node;
}

Inventory WorkerClient::inventory() {
  return call<Inventory>("inventory", nullptr, set_up_timeout_s);
}

std::uint64_t WorkerClient::open(const DeviceInfo& device) {
  worker();
  if (!free_bytes_.contains(device.key())) {
    const auto free = call<std::uint64_t>("open", device, set_up_timeout_s);
    free_bytes_[device.key()] = free;
  }
  return free_bytes_[device.key()];
}

Ceilings WorkerClient::ceilings(const DeviceInfo& device) {
  open(device);
  return call<Ceilings>("ceilings", device.key(), set_up_timeout_s);
}

std::optional<std::uint64_t> WorkerClient::clock_mhz(const DeviceInfo& device) {
  return call<std::optional<std::uint64_t>>("clock", device, set_up_timeout_s);
}

Code WorkerClient::ptx(const PtxOrder& order) { return call<Code>("ptx", order, set_up_timeout_s); }

void WorkerClient::set_problem(const CaseSpec& spec) {
  spent_s_.clear();
  longest_run_s_ = 0;
  call<void>("pose", spec, std::max(set_up_timeout_s, spec.timeout_s));
}

bool WorkerClient::next_placement() {
  return call<bool>("next_placement", nullptr, set_up_timeout_s);
}

void WorkerClient::try_compile_settings(const CaseSpec& spec) {
  call<void>("try_recipe", spec, set_up_timeout_s);
}

CompiledCase WorkerClient::compile(const CaseSpec& spec) {
  return call_for<CompiledCase>(spec, "compile", spec);
}

KernelUses WorkerClient::load(const CaseSpec& spec) {
  return call_for<KernelUses>(spec, "load", spec);
}

Params WorkerClient::observe(const CaseSpec& spec) {
  return call_for<Params>(spec, "observe", spec.id);
}

Execution WorkerClient::count(const CaseSpec& spec) {
  return call_for<Execution>(spec, "count", spec);
}

std::optional<Verification> WorkerClient::verify(const CaseSpec& spec) {
  return call_comparing<std::optional<Verification>>(spec, "verify");
}

void WorkerClient::forget_problem() { call<void>("clear", nullptr, set_up_timeout_s); }

void WorkerClient::record_outputs(const CaseSpec& spec) { call_comparing<void>(spec, "rehearse"); }

void WorkerClient::run_once(const CaseSpec& spec) {
  const Stopwatch watch;
  call_for<void>(spec, "run_once", spec.id);
  longest_run_s_ = std::max(longest_run_s_, watch.elapsed_s());
}

bool WorkerClient::consumes_input(const CaseSpec& spec) {
  return call_for<bool>(spec, "consumes_input", spec.id);
}

std::map<std::string, std::string> WorkerClient::save_outputs(const CaseSpec& spec) {
  return call_for<std::map<std::string, std::string>>(spec, "save_outputs", spec);
}

std::vector<OperationTime> WorkerClient::time_operations(const CaseSpec& spec) {
  return call_for<std::vector<OperationTime>>(spec, "time_operations", spec.id);
}

std::optional<Breakdown> WorkerClient::break_down(const CaseSpec& spec) {
  return call_for<std::optional<Breakdown>>(spec, "break_down", spec.id);
}

void WorkerClient::reset(const CaseSpec& spec) { call_for<void>(spec, "reset", spec.id); }

std::size_t WorkerClient::warm_up(const CaseSpec& spec) {
  return call_for<std::size_t>(spec, "warm_up", spec.id);
}

Sample WorkerClient::sample(const CaseSpec& spec, Timer timer, std::size_t iterations) {
  return call_for<Sample>(spec, "sample", SampleOrder{spec.id, timer, iterations});
}

}  // namespace twinkern
