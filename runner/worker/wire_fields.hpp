#pragma once

#include <optional>
#include <string>

#include "core/device/compiler.hpp"
#include "core/device/inventory.hpp"
#include "core/results/result_fields.hpp"
#include "core/timing/sampler.hpp"
#include "core/util/json.hpp"
#include "core/workload/case_spec.hpp"
#include "runner/compile/compiled_case.hpp"
#include "runner/compile/ptx_order.hpp"

// These structs pass between twinkern's processes. They are kept apart from the fields of result
// files, whose names must not change.
namespace twinkern {

template <class Io>
void fields(Io& io, Code& v) {
  io("image", v.image);
  io("is_ptx", v.is_ptx);
  io("producer", v.producer);
  io("options", v.options);
  io("retargeted", v.retargeted);
}

template <class Io>
void fields(Io& io, LoadedKernel& v) {
  io("registers", v.registers);
  io("occupancy", v.occupancy);
}

template <class Io>
void fields(Io& io, KernelUse& v) {
  io("threads", v.threads);
  io("shared_bytes", v.shared_bytes);
  io("loaded", v.loaded);
  io("block", v.block);
  io("local_bytes", v.local_bytes);
}

template <class Io>
void fields(Io& io, CompiledCase& v) {
  io("build", v.build);
  io("ptx", v.ptx);
  io("executed", v.executed);
  io("no_ptx_reason", v.no_ptx_reason);
  io("cubin_architecture", v.cubin_architecture);
  io("kernels", v.kernels);
  io("symbols", v.symbols);
  io("cubin", v.cubin);
  io("shared_ends", v.shared_ends);
}

template <class Io>
void fields(Io& io, PtxOrder& v) {
  io("language", v.language);
  io("compiler", v.compiler);
  io("toolkit", v.toolkit);
  io("device", v.device);
  io("name", v.program.name);
  io("source", v.source);
  io("kernels", v.program.kernels);
  io("defines", v.program.defines);
  io("matching_math", v.program.matching_math);
  io("path", v.program.path);
  io("options", v.program.options);
  io("architecture", v.program.architecture);
  io("line_info", v.program.line_info);
  io("prologue", v.program.prologue);
  io("has_cpp_names", v.program.has_cpp_names);
  io("opencl_registers", v.program.opencl_registers);
}

template <class Io>
void fields(Io& io, Sample& v) {
  io("iteration_s", v.iteration_s);
  io("discarded", v.discarded);
  io("resolution_s", v.resolution_s);
  io("clock_mhz", v.clock_mhz);
  io("timed_s", v.timed_s);
}

template <class Io>
void fields(Io& io, Watch& v) {
  io("watched_s", v.watched_s);
  io("lost_s", v.lost_s);
  io("clock_mhz", v.clock_mhz);
}

template <class Io>
void fields(Io& io, Setup& v) {
  io("variant", v.variant);
  io("precision", v.precision);
  io("block", v.block);
  io("numbers", v.numbers);
  io("seed", v.seed);
  io("words", v.words);
}

template <class Io>
void fields(Io& io, SuppliedPtx& v) {
  io("label", v.label);
  io("path", v.path);
  io("text", v.text);
  io("producer", v.producer);
  io("options", v.options);
  io("retargeted", v.retargeted);
}

template <class Io>
void fields(Io& io, EarlierCode& v) {
  io("of", v.of);
  io("source", v.source);
  io("headers_folder", v.headers_folder);
  io("pair_text", v.pair_text);
  io("pair_origin", v.pair_origin);
}

template <class Io>
void fields(Io& io, Alteration& v) {
  io("source", v.source);
  io("added_options", v.added_options);
  io("dropped_options", v.dropped_options);
  io("narrows_f64", v.narrows_f64);
}

template <class Io>
void fields(Io& io, OutputChange& v) {
  io("is_same", v.is_same);
  io("largest", v.largest);
  io("typical", v.typical);
}

template <class Io>
void fields(Io& io, CompileSettings& v) {
  io("code", v.code);
  io("arch", v.arch);
  io("compiler", v.compiler);
  io("options", v.options);
  io("toolkit", v.toolkit);
  io("ptx", v.ptx);
  io("opencl_source", v.opencl_source);
  io("earlier", v.earlier);
  io("assembler", v.assembler);
  io("alteration", v.alteration);
  io("line_info", v.line_info);
}

/// A case's timer, budget and timeout stay with the parent, so a worker sees their defaults.
template <class Io>
void fields(Io& io, CaseSpec& v) {
  io("id", v.id);
  io("group", v.group);
  io("workload", v.workload);
  io("api", v.api);
  io("setup", v.setup);
  io("cold", v.cold);
  io("compile_settings", v.compile_settings);
  io("inspect", v.inspect);
  io("pair", v.pair);
  io("outputs_folder", v.outputs_folder);
  io("is_sanitized", v.is_sanitized);
  io("library", v.library);
  io("ranks", v.ranks);
  io("contender", v.contender);
  io("contender_place", v.contender_place);
  io("device", v.device);
  io("language", v.language);
}

}  // namespace twinkern
