#include "runner/worker/dispatch.hpp"

#include "backends/registry.hpp"
#include "runner/worker/protocol.hpp"

namespace twinkern {

Json dispatch(Workbench& bench, const std::string& call, const Json& argument) {
  const auto id = [&] { return decode<std::string>(argument); };
  if (call == "inventory") return encode(take_inventory());
  if (call == "open") return bench.open(decode<DeviceInfo>(argument));
  if (call == "ceilings") return encode(bench.ceilings(argument));
  if (call == "clock") return encode(clock_mhz(decode<DeviceInfo>(argument)));
  if (call == "next_placement") return bench.next_placement();
  if (call == "compile") return encode(bench.compile(decode<CaseSpec>(argument)));
  if (call == "load") return encode(bench.load(decode<CaseSpec>(argument)));
  if (call == "count") return encode(bench.count(decode<CaseSpec>(argument)));
  if (call == "observe") return encode(bench.observe(id()));
  if (call == "ptx") return encode(bench.ptx(decode<PtxOrder>(argument)));
  if (call == "verify") return encode(bench.verify(id()));
  if (call == "consumes_input") return bench.consumes_input(id());
  if (call == "save_outputs") return encode(bench.save_outputs(decode<CaseSpec>(argument)));
  if (call == "time_operations") return encode(bench.time_operations(id()));
  if (call == "break_down") return encode(bench.break_down(id()));
  if (call == "warm_up") return bench.sampler(id()).warm_up();
  if (call == "sample") {
    const auto order = decode<SampleOrder>(argument);
    return encode(bench.sampler(order.id).sample(order.timer, order.iterations));
  }
  if (call == "pose") {
    bench.pose(decode<CaseSpec>(argument));
  } else if (call == "try_recipe") {
    bench.try_recipe(decode<CaseSpec>(argument));
  } else if (call == "clear") {
    bench.clear();
  } else if (call == "run_once") {
    bench.run_once(decode<std::string>(argument));
  } else if (call == "rehearse") {
    bench.rehearse(id());
  } else if (call == "reset") {
    bench.reset(id());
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
