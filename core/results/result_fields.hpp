#pragma once

#include "core/results/results.hpp"

// Scripts rely on the JSON names of the result file: add names, but never rename or remove one.
namespace twinkern {

template <class Io>
void fields(Io& io, DeviceInfo& v) {
  io("name", v.name);
  io("kind", v.kind);
  io("api", v.api);
  io("selector", v.selector);
  io("uuid", v.uuid);
  io("runtime", v.runtime);
  io("memory_bytes", v.memory_bytes);
  io("max_buffer_bytes", v.max_buffer_bytes);
  io("cache_bytes", v.cache_bytes);
  io("shared_bytes", v.shared_bytes);
  io("compute_units", v.compute_units);
  io("max_block_threads", v.max_block_threads);
  io("max_block", v.max_block);
  io("max_grid", v.max_grid);
  io("has_f64", v.has_f64);
  io("has_clock", v.has_clock);
  io("interpreted", v.interpreted);
  io.if_any("architecture", v.architecture);
  io.if_any("ecc", v.ecc);
  io.if_any("f64_to_f32", v.f64_to_f32);
  io.if_any("f64_to_f32_measured", v.f64_to_f32_measured);
  io.if_any("card_uuid", v.card_uuid);
  io.if_any("integrated", v.integrated);
  io.if_any("cache_understated", v.cache_understated);
  io.if_any("exclusive", v.exclusive);
  io.if_any("named_as", v.named_as);
}

template <class Io>
void fields(Io& io, Mismatch& v) {
  io("buffer", v.buffer);
  io("against", v.against);
  io("index", v.index);
  io("value", v.value);
  io("expected", v.expected);
  io("count", v.count);
  io("of", v.of);
  io("max_ulps", v.max_ulps);
  io.if_any("pattern", v.pattern);
  io.if_any("launch", v.launch);
  io.if_any("next", v.next);
  io.if_any("is_overrun", v.is_overrun);
  io.if_any("contender", v.contender);
}

template <class Io>
void fields(Io& io, Verification& v) {
  io("error", v.error);
  io("tolerance", v.tolerance);
  io("scope", v.scope);
  io("worst", v.worst);
  io.if_any("mismatch", v.mismatch);
  io.if_any("unit", v.unit);
  io.if_any("ulp", v.ulp);
  io.if_any("inconclusive", v.inconclusive);
}

template <class Io>
void fields(Io& io, Ceilings& v) {
  io("copy_gb_per_s", v.copy_gb_per_s);
  io("f32_gflop_per_s", v.f32_gflop_per_s);
  io("f64_gflop_per_s", v.f64_gflop_per_s);
}

template <class Io>
void fields(Io& io, Timing& v) {
  io("median_s", v.median_s);
  io("low_s", v.low_s);
  io("high_s", v.high_s);
  io("wall_s", v.wall_s);
  io("samples_s", v.samples_s);
  io("placements_s", v.placements_s);
  io("timer", v.timer);
  io("iteration", v.iteration);
  io("batch", v.batch);
  io("discarded", v.discarded);
  io("sitting", v.timing_group);
  io("clock_low_mhz", v.clock_low_mhz);
  io("clock_high_mhz", v.clock_high_mhz);
  io.if_any("wall_samples_s", v.wall_samples_s);
  io.if_any("wall_placements_s", v.wall_placements_s);
  io.if_any("resolution_s", v.resolution_s);
  io.if_any("shares_memory", v.shares_memory);
  io.if_any("own_memory_reason", v.own_memory_reason);
  io.if_any("other_programs", v.other_programs);
}

template <class Io>
void fields(Io& io, Metrics& v) {
  io("gb_per_s", v.gb_per_s);
  io("gflop_per_s", v.gflop_per_s);
  io("of_ceiling", v.of_ceiling);
  io.if_any("fused", v.fused);
}

template <class Io>
void fields(Io& io, SassRecord& v) {
  io("path", v.path);
  io("assembler", v.assembler);
  io("architecture", v.architecture);
  io("instructions", v.instructions);
  io("hash", v.hash);
  io("executed", v.executed);
  io.if_any("from_driver", v.from_driver);
}

template <class Io>
void fields(Io& io, KernelTime& v) {
  io("launches", v.launches);
  io("all_s", v.all_s);
  io("timer", v.timer);
}

template <class Io>
void fields(Io& io, ResourceRecord& v) {
  io("registers", v.registers);
  io("occupancy", v.occupancy);
  io("from_loaded_kernel", v.from_loaded_kernel);
  io("spill_bytes", v.spill_bytes);
}

template <class Io>
void fields(Io& io, KernelRecord& v) {
  io("name", v.name);
  io("producer", v.producer);
  io("target", v.target);
  io("instructions", v.instructions);
  io("source", v.source);
  io("ptx", v.ptx);
  io("executed", v.executed);
  io("options", v.options);
  io("opcodes", v.opcodes);
  io.if_any("called_opcodes", v.called_opcodes);
  io("no_ptx_reason", v.no_ptx_reason);
  io.if_any("ptx_hash", v.ptx_hash);
  io.if_any("sass", v.sass);
  io.if_any("no_sass_reason", v.no_sass_reason);
  io.if_any("resources", v.resources);
  io.if_any("time", v.time);
}

template <class Io>
void fields(Io& io, Build& v) {
  io("compiler", v.compiler);
  io("options", v.options);
  io.if_any("crossing", v.crossing);
}

template <class Io>
void fields(Io& io, SuppliedFile& v) {
  io("path", v.path);
  io("hash", v.hash);
}

template <class Io>
void fields(Io& io, OperationTime& v) {
  io("name", v.name);
  io("calls", v.calls);
  io("each_s", v.each_s);
}

template <class Io>
void fields(Io& io, PairRecord& v) {
  fields(io, v.file);
  io("copies", v.copies);
  io.if_any("outputs", v.outputs);
  io.if_any("times_only", v.times_only);
  io.if_any("ruled_out", v.ruled_out);
  io.if_any("headers", v.headers);
}

template <class Io>
void fields(Io& io, Summary& v) {
  io("rate", v.rate);
  io("caption", v.caption);
}

template <class Io>
void fields(Io& io, Cost& v) {
  io("amount", v.amount);
  io("time_s", v.time_s);
  io("latency_s", v.latency_s);
}

template <class Io>
void fields(Io& io, Breakdown& v) {
  io("grid", v.grid);
  io("ranks_y", v.ranks_y);
  io("ranks_z", v.ranks_z);
  io("devices", v.devices);
  io("nodes", v.nodes);
  io("host_threads", v.host_threads);
  io("cell_bytes", v.cell_bytes);
  io("compute_s", v.compute_s);
  io("copies_s", v.copies_s);
  io("exchange_s", v.exchange_s);
  io("waiting_s", v.waiting_s);
  io("device", v.device);
  io("host", v.host);
  io("copies", v.copies);
  io("exchange", v.exchange);
}

template <class Io>
void fields(Io& io, CaseResult& v) {
  io("id", v.id);
  io("workload", v.workload);
  io("variant", v.variant);
  io("api", v.api);
  io.if_any("contender", v.contender);
  io.if_any("contender_place", v.contender_place);
  io("device", v.device);
  io("params", v.params);
  io("status", v.status);
  io("reason", v.reason);
  io("check", v.verification);
  io("time", v.time);
  io("metrics", v.metrics);
  io("kernels", v.kernels);
  io("flags", v.flags);
  io("build", v.build);
  io("group", v.group);
  io("seed", v.seed);
  io.if_any("supplied", v.supplied);
  io.if_any("pair", v.pair);
  io.if_any("operations", v.operations);
  io.if_any("observations", v.observations);
  io.if_any("execution", v.execution);
  io.if_any("no_execution_reason", v.no_execution_reason);
  io.if_any("profile", v.profile);
  io.if_any("summary", v.summary);
  io.if_any("breakdown", v.breakdown);
  io.if_any("inputs", v.inputs);
  io.if_any("killed_by", v.killed_by);
  io.if_any("unverified", v.unverified);
  io.if_any("does_not_build", v.does_not_build);
  io.if_any("time_withheld", v.time_withheld);
  io.if_any("earlier_of", v.earlier_of);
}

template <class Io>
void fields(Io& io, Comparison& v) {
  io("a", v.a);
  io("b", v.b);
  io("ratio", v.ratio);
  io("low", v.low);
  io("high", v.high);
  io("verdict", v.verdict);
  io("reason", v.reason);
  io.if_any("ptx", v.ptx);
  io.if_any("sass", v.sass);
}

template <class Io>
void fields(Io& io, Tool& v) {
  io("version", v.version);
  io("commit", v.commit);
}

template <class Io>
void fields(Io& io, Machine& v) {
  io("system", v.system);
  io("cpu", v.cpu);
  io("cores", v.cores);
  io("devices", v.devices);
  io("ceilings", v.ceilings);
}

template <class Io>
void fields(Io& io, Finding& v) {
  io("claim", v.claim);
  io("test", v.test);
  io("where", v.where);
  io("a", v.a);
  io("b", v.b);
  io("kernel", v.kernel);
  io("opcodes", v.opcodes);
  io.if_any("range", v.range);
  io.if_any("observation", v.observation);
  io.if_any("values", v.values);
}

template <class Io>
void fields(Io& io, PublishedTimes& v) {
  io("workload", v.workload);
  io("variant", v.variant);
  io("api", v.api);
  io("precision", v.precision);
  io("sizes", v.sizes);
  io("times_s", v.times_s);
  io.if_any("note", v.note);
}

template <class Io>
void fields(Io& io, Publication& v) {
  io("source", v.source);
  io("hardware", v.hardware);
  io("times", v.times);
  io("findings", v.findings);
}

template <class Io>
void fields(Io& io, StudyInfo& v) {
  io("title", v.title);
  io("published", v.published);
}

template <class Io>
void fields(Io& io, Resumption& v) {
  io("tool", v.tool);
  io("command", v.command);
  io("started", v.started);
}

template <class Io>
void fields(Io& io, KernelChange& v) {
  io("id", v.id);
  io("earlier", v.earlier);
  io("ratio", v.ratio);
  io("low", v.low);
  io("high", v.high);
  io("verdict", v.verdict);
  io("reason", v.reason);
  io("regression", v.regression);
}

template <class Io>
void fields(Io& io, Against& v) {
  fields(io, v.file);
  io("tool", v.tool);
  io("command", v.command);
  io("started", v.started);
  io("fail_above", v.fail_above);
  io("outcome", v.outcome);
  io("changes", v.changes);
  io("not_compared", v.not_compared);
  io("only_now", v.only_now);
  io("only_earlier", v.only_earlier);
  io("cautions", v.cautions);
  io("cases", v.cases);
}

template <class Io>
void fields(Io& io, Results& v) {
  io("schema", v.schema);
  io("tool", v.tool);
  io("command", v.command);
  io("started", v.started);
  io("resumed", v.resumed);
  io("complete", v.complete);
  io("machine", v.machine);
  io("study", v.study);
  io("cases", v.cases);
  io("comparisons", v.comparisons);
  io.if_any("explanations", v.explanations);
  io.if_any("tunings", v.tunings);
  io.if_any("against", v.against);
}

}  // namespace twinkern
