#include "runner/worker/dispatch.hpp"

#include "backends/registry.hpp"
#include "runner/worker/protocol.hpp"

namespace twinkern {

Json dispatch(WorkerSession& session, const std::string& call, const Json& argument) {
  const auto id = [&] { return decode<std::string>(argument); };
  if (call == "inventory") return encode(take_inventory());
  if (call == "open") return session.open(decode<DeviceInfo>(argument));
  if (call == "ceilings") return encode(session.ceilings(argument));
  if (call == "clock") return encode(clock_mhz(decode<DeviceInfo>(argument)));
  if (call == "next_placement") return session.next_placement();
  if (call == "compile") return encode(session.compile(decode<CaseSpec>(argument)));
  if (call == "load") return encode(session.load(decode<CaseSpec>(argument)));
  if (call == "count") return encode(session.count(decode<CaseSpec>(argument)));
  if (call == "observe") return encode(session.observe(id()));
  if (call == "ptx") return encode(session.ptx(decode<PtxOrder>(argument)));
  if (call == "verify") return encode(session.verify(id()));
  if (call == "consumes_input") return session.consumes_input(id());
  if (call == "save_outputs") return encode(session.save_outputs(decode<CaseSpec>(argument)));
  if (call == "time_operations") return encode(session.time_operations(id()));
  if (call == "break_down") return encode(session.break_down(id()));
  if (call == "warm_up") return session.sampler(id()).warm_up();
  if (call == "sample") {
    const auto order = decode<SampleOrder>(argument);
    return encode(session.sampler(order.id).sample(order.timer, order.iterations));
  }
  if (call == "pose") {
    session.set_problem(decode<CaseSpec>(argument));
  } else if (call == "try_recipe") {
    session.try_compile_settings(decode<CaseSpec>(argument));
  } else if (call == "clear") {
    session.clear();
  } else if (call == "run_once") {
    session.run_once(decode<std::string>(argument));
  } else if (call == "rehearse") {
    session.record_outputs(id());
  } else if (call == "reset") {
    session.reset(id());
  } else {
    throw std::logic_error("the worker has no call " + call);
  }
  return {};
}

Json answer_from(const std::function<Json()>& work) {
  const auto failure = [](const char* kind, const char* what) {
    return Json{{"kind", kind}, {"error", escape_bytes(what)}};
  };
  try {
    return {{"value", work()}};
  } catch (const Unsupported& error) {
    return failure("unsupported", error.what());
  } catch (const CompileError& error) {
    return failure("compile", error.what());
  } catch (const InputError& error) {
    return failure("input", error.what());
  } catch (const MachineFault& error) {
    return failure("machine", error.what());
  } catch (const std::bad_alloc&) {
    return failure("unsupported", "the host ran out of memory");
  } catch (const std::exception& error) {
    return failure("fault", error.what());
  }
}

}  // namespace twinkern
